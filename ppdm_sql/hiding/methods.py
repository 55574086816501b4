"""The methods by name. A method's module is imported only when it is used."""

from importlib import import_module

from ppdm_sql.hiding.problem import Method
from ppdm_sql.model.errors import InputError, suggestion

METHODS = {
    "guided": "guided:plan",
    "exact": "exact:plan",
    "dsr": "classic.consequents:dsr",
    "isl": "classic.antecedents:isl",
    "hybrid": "classic.antecedents:hybrid",
    "dsrrc": "classic.consequents:dsrrc",
    "fhsar": "classic.weights:fhsar",
    "fhsfi": "classic.weights:fhsfi",
    "minfia": "classic.frequencies:minfia",
    "maxfia": "classic.frequencies:maxfia",
    "iga": "classic.frequencies:iga",
    "maxmin": "classic.maxmin:maxmin",
    "dilute": "dilute:plan",
}


def method_name(written: str) -> str:
    """The method's name as the registry has it."""
    if (name := written.strip().lower()) not in METHODS:
        hint = suggestion(written, METHODS)
        raise InputError(f"--method is one of {', '.join(METHODS)}, not {written!r}.{hint}")
    return name


def find_method(name: str) -> Method:
    module, _, function = METHODS[method_name(name)].partition(":")
    method: Method = getattr(import_module(f"ppdm_sql.hiding.{module}"), function)
    return method
