"""The schemes. None of them runs in constant time, and nothing here protects real secrets.

SIDH, SIKE, eSIDH and the signature of Yoo et al. are broken.
"""

from isokat.protocols.compression import KeyCompression
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh_keys import CurveWithTwoTorsion, TwoTorsionKey
from isokat.protocols.csidh_model import expected_cost
from isokat.protocols.csidh_search import search_schedule
from isokat.protocols.csidh_trace import count_action
from isokat.protocols.csurf import CSURF
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.esidh import ESIDH
from isokat.protocols.forerunners import Forerunner
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh_attack import recover_sidh_secret
from isokat.protocols.sike import SIKE
from isokat.protocols.sqisign import SQIsign
from isokat.protocols.xline_dh import XLineDH
from isokat.protocols.yoo import Identification, InvalidSignatureError, Yoo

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
