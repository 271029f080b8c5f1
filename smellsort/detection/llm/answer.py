"""The shape of the judge's answer."""

from pydantic import BaseModel


class Claim(BaseModel):
    code: str
    quote: str
    earlier_turn: int | None
    reason: str
    confidence: float


class JudgedTurn(BaseModel):
    turn: int
    findings: list[Claim]


class Judgement(BaseModel):
    turns: list[JudgedTurn]
