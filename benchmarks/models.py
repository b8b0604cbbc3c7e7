#!/usr/bin/python3
"""Times users' own models on one core: a Gaussian beside R's mcmc::metrop, and the runner beside a bare loop.

It needs the programs that `./dev test` builds. Ours are whole commands with default settings. R is given the true
covariance and the best scale, and is timed inside its process. All effective sizes are the least over the variables, by
`ergodic analyze`.
"""
import json
import re
import tempfile
from pathlib import Path

from timing import PROGRAM, Timed, print_header, print_row, timed

BUILD = Path(PROGRAM).parent
SIZE, RHO = 10, 0.9

R = f"""library(mcmc); set.seed(1); covariance <- {RHO}^abs(outer(1:{SIZE}, 1:{SIZE}, "-"))
precision <- solve(covariance)
f <- function(x) -sum(x * (precision %*% x)) / 2
scale <- 2.38 / sqrt({SIZE}) * t(chol(covariance))
cat(system.time(out <- metrop(f, rep(0, {SIZE}), 1e5, nspac = 10, scale = scale))[["elapsed"]])
write.csv(out$batch, commandArgs(TRUE)[1], row.names = FALSE)"""


def least_size(output: str) -> float:
    return float(min(v["ess_mean"] for v in json.loads(output)["points"][0]["variables"].values()))


def typed(terms: list[str]) -> Timed:
    variables = [word for i in range(SIZE) for word in ("--var", f"x{i}")]
    return timed([PROGRAM, "sample", *variables, f"--log-density=-({'+'.join(terms)})/2", "--json"], repeats=3)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds = float(timed(["Rscript", "-e", R, f"{folder}/r.csv"]).output)
        in_r = least_size(timed([PROGRAM, "analyze", f"{folder}/r.csv", "--json"]).output) / seconds
    print_header(["Gaussian", "effective samples per second", "times R"])
    print_row("R's metrop", round(in_r), "")
    chained = ["x0^2"] + [f"(x{i}-{RHO}*x{i - 1})^2/{1 - RHO**2}" for i in range(1, SIZE)]
    dense = [f"{1 + (i + j) / 100 if i == j else -0.2 + (i * j) % 3 / 100}*x{i}*x{j}" for i in range(SIZE)
             for j in range(i + 1)]
    for label, run in (("typed", typed(chained)), ("typed, another with all 55 terms", typed(dense)),
                       ("C++", timed([BUILD / "examples/gaussian", "--json"], repeats=3))):
        print_row(label, round(rate := least_size(run.output) / run.seconds), rate / in_r)

    print_header(["steps per draw", "ns per step more than a bare loop: while sampling", "with the summary"])
    bare = timed([BUILD / "benchmarks/trivial", "bare", 10**9]).seconds
    for thin, steps in (1000, 10**9), (100, 10**9), (10, 3 * 10**8), (1, 10**8):
        run = timed([BUILD / "benchmarks/trivial", "--thin", thin, "--draws", steps // thin // 8, "--warmup", 0])
        rate = float(re.findall(r"(\S+) steps/s", run.errors)[-1])
        print_row(thin, 1e9 / rate - bare, run.seconds / steps * 1e9 - bare)


if __name__ == "__main__":
    main()
