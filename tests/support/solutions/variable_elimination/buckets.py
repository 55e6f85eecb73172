"""Bucket elimination with pandas merges, returning Factors; inference prints and rescales."""

import pandas as pd

from bayeskit import Factor, trace


def restrict(factor, variable, value):
    df = factor.to_frame()
    df = df.loc[df[variable] == value]
    del df[variable]
    return Factor.from_frame(df)


def multiply(factor1, factor2):
    left = factor1.to_frame().rename(columns={"Prob": "_p"}).assign(_key=0)
    right = factor2.to_frame().rename(columns={"Prob": "_q"}).assign(_key=0)
    df = pd.merge(left, right)
    df["Prob"] = df["_p"] * df["_q"]
    return Factor.from_frame(df.drop(columns=["_p", "_q", "_key"]))


def sumout(factor, variable):
    df = factor.to_frame().drop(columns=variable)
    rest = list(df.columns[:-1])
    if len(rest) == 0:
        return Factor([], df["Prob"].sum())
    return Factor.from_frame(df.groupby(rest).sum().reset_index())


def normalize(factor):
    z = factor.values.sum()
    if z == 0:
        raise ValueError("zero")
    return Factor(factor.variables, factor.values / z)


def fold(factors):
    total = factors[0]
    for f in factors[1:]:
        before, total = total, multiply(total, f)
        trace.multiply(before, f, total)
    return total


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    buckets = {name: [] for name in ordered_hidden_var_list}
    last = []

    def place(f):
        home = next((buckets[name] for name in buckets if name in f.variables), last)
        home.append(f)

    for f in factor_list:
        for name in sorted(set(evidence_vars).intersection(f.variables)):
            before, f = f, restrict(f, name, evidence_vars[name])
            trace.restrict(before, name, evidence_vars[name], f)
        place(f)
    for name, bucket in buckets.items():
        if not bucket:
            continue
        joined = fold(bucket)
        message = sumout(joined, name)
        trace.sumout(joined, name, message)
        scaled = normalize(message)
        trace.normalize(message, scaled)
        place(scaled)
    joined = fold(last)
    answer = normalize(joined)
    trace.normalize(joined, answer)
    return answer
