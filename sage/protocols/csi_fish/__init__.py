"""The signature CSI-FiSh."""

from isokat.protocols.csi_fish.scheme import CSIFiSh

__all__ = ["CSIFiSh"]
