from django import forms


def with_fresh_stamp(form: forms.Form, stamp: str) -> bool:
    """Whether the form was sent from an outdated page. Its sender is now told so, and may send it again."""
    if not form.is_bound or form.data.get("seen") == stamp or not form.non_field_errors():
        return False
    data = form.data.copy()  # type: ignore[attr-defined]
    data["seen"] = stamp
    form.data = data
    return True
