"""The only place where generated code runs."""

from simulation.sandbox.engines import Limits, NoSandboxError
from simulation.sandbox.runner import CaseResult, Sandbox, SandboxError, find_sandbox

__all__ = ["CaseResult", "Limits", "NoSandboxError", "Sandbox", "SandboxError", "find_sandbox"]
