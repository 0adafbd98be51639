"""Meta case bases: build, retrieve, reuse, revise and retain."""

from cbrtext.advice.advising import advise
from cbrtext.advice.building import build_meta
from cbrtext.advice.metacases import MetaCaseBase
from cbrtext.advice.result import Advice

__all__ = ["Advice", "MetaCaseBase", "advise", "build_meta"]
