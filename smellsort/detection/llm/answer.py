"""The shape of the judge's answer."""

from pydantic import BaseModel


class Claim(BaseModel):
    code: str
    quote: str
    step: int | None = None
    earlier_turn: int | None
    earlier_step: int | None = None
    against_instructions: bool = False
    reason: str
    confidence: float


class JudgedTurn(BaseModel):
    turn: int
    findings: list[Claim]


class Judgement(BaseModel):
    turns: list[JudgedTurn]


class SessionClaim(BaseModel):
    code: str
    reason: str
    confidence: float


class SessionJudgement(BaseModel):
    findings: list[SessionClaim]


class Check(BaseModel):
    finding: int
    reason: str
    holds: bool


class Checks(BaseModel):
    checks: list[Check]
