"""pandas throughout: DataFrames are returned, and pandas prints the trace."""

import pandas as pd


def frame(factor):
    return factor.copy() if isinstance(factor, pd.DataFrame) else factor.to_frame()


def variables(df):
    return [c for c in df.columns if c != "Prob"]


def show(title, inputs, result):
    print(title)
    for df in inputs:
        print(df.to_string())
    print("Result:")
    print(result.to_string())
    print("--------------")


def restrict(factor, variable, value):
    df = frame(factor)
    if variable not in df.columns:
        return df
    out = df[df[variable] == value].drop(columns=variable).reset_index(drop=True)
    show(f"Restricted to {variable} = {value}", [df], out)
    return out


def multiply(factor1, factor2):
    a, b = frame(factor1), frame(factor2)
    common = [c for c in variables(a) if c in b.columns]
    out = a.merge(b, on=common) if common else a.merge(b, how="cross")
    out["Prob"] = out.pop("Prob_x") * out.pop("Prob_y")
    show("Multiplying:", [a, b], out)
    return out


def sumout(factor, variable):
    df = frame(factor)
    rest = [c for c in variables(df) if c != variable]
    if rest:
        out = df.groupby(rest, as_index=False)["Prob"].sum()
    else:
        out = pd.DataFrame({"Prob": [df["Prob"].sum()]})
    show(f"Sumout {variable} from:", [df], out)
    return out


def normalize(factor):
    df = frame(factor)
    if df["Prob"].sum() == 0:
        raise ValueError("all zeros")
    out = df.assign(Prob=df["Prob"] / df["Prob"].sum())
    show("Normalize:", [df], out)
    return out


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    dfs = [frame(f) for f in factor_list]
    for var, val in evidence_vars.items():
        dfs = [restrict(df, var, val) for df in dfs]
    for var in ordered_hidden_var_list:
        merged, keep = None, []
        for df in dfs:
            if var not in df.columns:
                keep.append(df)
            else:
                merged = df if merged is None else multiply(merged, df)
        if merged is not None:
            keep.append(sumout(merged, var))
        dfs = keep
    result = dfs.pop()
    while dfs:
        result = multiply(result, dfs.pop())
    return normalize(result)
