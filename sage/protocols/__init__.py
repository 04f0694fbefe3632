"""The schemes. None of them runs in constant time, and nothing here protects real secrets.

SIDH, SIKE, eSIDH and the signature of Yoo et al. are broken.
"""

from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.cost_model import expected_cost
from isokat.protocols.csidh.counting import count_action
from isokat.protocols.csidh.csurf import CSURF
from isokat.protocols.csidh.keys import CurveWithTwoTorsion, TwoTorsionKey
from isokat.protocols.csidh.search import search_schedule
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.attack import recover_sidh_secret
from isokat.protocols.sidh.compression import KeyCompression
from isokat.protocols.sidh.esidh import ESIDH
from isokat.protocols.signatures import InvalidSignatureError
from isokat.protocols.sike import SIKE
from isokat.protocols.sqisign import SQIsign
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.forerunners import Forerunner
from isokat.protocols.yoo import Identification, Yoo

__all__ = [
    "CSIDH",
    "CSURF",
    "CSIFiSh",
    "DCTIDH",
    "ESIDH",
    "SIDH",
    "SIKE",
    "CurveWithTwoTorsion",
    "Forerunner",
    "Identification",
    "InvalidSignatureError",
    "KeyCompression",
    "SQIsign",
    "TwoTorsionKey",
    "XLineDH",
    "Yoo",
    "count_action",
    "expected_cost",
    "recover_sidh_secret",
    "search_schedule",
]
