"""Variable elimination on DataFrames: restricting filters, multiplying joins, summing groups."""

import pandas as pd

from bayeskit import trace


def restrict(factor: pd.DataFrame, variable: str, value: int) -> pd.DataFrame:
    if variable not in factor.columns:
        return factor
    result = factor.loc[factor[variable] == value].drop(columns=variable)
    trace.restrict(factor, variable, value, result)
    return result


def multiply(factor1: pd.DataFrame, factor2: pd.DataFrame) -> pd.DataFrame:
    shared = [name for name in factor1.columns.drop("Prob") if name in factor2.columns]
    pairs = factor1.merge(factor2, on=shared) if shared else factor1.merge(factor2, how="cross")
    result = pairs.drop(columns=["Prob_x", "Prob_y"]).assign(Prob=pairs.Prob_x * pairs.Prob_y)
    trace.multiply(factor1, factor2, result)
    return result


def sumout(factor: pd.DataFrame, variable: str) -> pd.DataFrame:
    if variable not in factor.columns:
        return factor
    rest = list(factor.columns.drop([variable, "Prob"]))
    if rest:
        result = factor.groupby(rest)[["Prob"]].sum().reset_index()
    else:
        result = pd.DataFrame({"Prob": [factor["Prob"].sum()]})
    trace.sumout(factor, variable, result)
    return result


def normalize(factor: pd.DataFrame) -> pd.DataFrame:
    if not factor["Prob"].any():
        raise ValueError("every entry is zero, so there is no distribution")
    result = factor.assign(Prob=factor["Prob"] / factor["Prob"].sum())
    trace.normalize(factor, result)
    return result


def inference(
    factor_list: list[pd.DataFrame],
    query_variables: list[str],
    ordered_hidden_var_list: list[str],
    evidence_vars: dict[str, int],
) -> pd.DataFrame:
    factors = factor_list
    for variable, value in evidence_vars.items():
        factors = [restrict(factor, variable, value) for factor in factors]
    for variable in ordered_hidden_var_list:
        bucket = [factor for factor in factors if variable in factor.columns]
        factors = [factor for factor in factors if variable not in factor.columns]
        if bucket:
            factors.append(sumout(product(bucket), variable))
    return normalize(product(factors))


def product(factors: list[pd.DataFrame]) -> pd.DataFrame:
    return factors[0] if len(factors) == 1 else multiply(product(factors[:-1]), factors[-1])
