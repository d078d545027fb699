"""Learning from demonstrated choices, with a bound on the hidden loss that can be checked."""

from hedging import bounds
from hedging.certificates import Audit, Transcript, Violation, check_certificate
from hedging.errors import HedgingError, OutOfOrder, TooLarge, Unexplained
from hedging.learner import Learner
from hedging.ledger import Ledger
from hedging.logit import Logit
from hedging.logs.fitting import fit
from hedging.logs.model import Model
from hedging.logs.report import LearnerReport, LogReport
from hedging.logs.runner import run_log
from hedging.lower_bound import sign_game
from hedging.mixture import Mixture
from hedging.pointwise import PairwiseHinge
from hedging.rewards.base import RewardClass
from hedging.rewards.linear import Circle, Finite, LinearBall, LowRank
from hedging.rewards.nonlinear import GeneralisedLinear, LipschitzCurve, Parameterised, ReluNetwork
from hedging.scales import Grid, SingleTolerance
from hedging.storage import load
from hedging.variable_metric import VariableMetric

__all__ = [
    "Audit",
    "Circle",
    "Finite",
    "GeneralisedLinear",
    "Grid",
    "HedgingError",
    "Learner",
    "LearnerReport",
    "Ledger",
    "LinearBall",
    "LipschitzCurve",
    "LogReport",
    "Logit",
    "LowRank",
    "Mixture",
    "Model",
    "OutOfOrder",
    "PairwiseHinge",
    "Parameterised",
    "ReluNetwork",
    "RewardClass",
    "SingleTolerance",
    "TooLarge",
    "Transcript",
    "Unexplained",
    "VariableMetric",
    "Violation",
    "bounds",
    "check_certificate",
    "fit",
    "load",
    "run_log",
    "sign_game",
]
