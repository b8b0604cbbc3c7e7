import math
import resource
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from program import bits, refusal, result, run, uninterrupted, unsanitized

WEATHER = "state,rain,nice,snow\nrain,1/2,1/4,1/4\nnice,1/2,0,1/2\nsnow,1/4,1/4,1/2\n"


def write(text, name="p.csv"):
    Path(name).write_bytes(text.encode())
    return name


def write_matrix(rows):
    return write("".join(",".join(repr(float(value)) for value in row) + "\n" for row in rows))


def write_edges(edges):
    return write("from,to,probability\n" + "".join(f"{a},{b},{p!r}\n" for a, b, p in edges))


def close(found, right, relative=1e-12):
    found = list(found.values()) if isinstance(found, dict) else found
    return found == pytest.approx([float(value) for value in right], rel=relative, abs=0)


def solve(matrix, vector):
    """In exact fractions."""
    rows = [[*row, value] for row, value in zip(matrix, vector)]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: row[k] == 0)
        pivot = rows[k] = [value / rows[k][k] for value in rows[k]]
        rows = [row if i == k else [a - row[k] * b for a, b in zip(row, pivot)] for i, row in enumerate(rows)]
    return [row[-1] for row in rows]


def weakly_coupled(size, seed):
    """A sparse irreducible chain of three blocks, which only steps of about 1e-14 join."""
    source = np.random.default_rng(seed)
    rows = [[Fraction(0)] * size for _ in range(size)]
    for i in range(size):
        for j in {(i + 1) % size, source.integers(size)} - {i}:
            rows[i][j] = Fraction(int(source.integers(1, 40)), 100 if 3 * i // size == 3 * j // size else 10**15)
        rows[i][i] = 1 - sum(rows[i])
    return rows


def leaving(rows, states):
    return [[(i == j) - rows[i][j] for j in states] for i in states]


@pytest.mark.parametrize("size", [6, 30, 66])
def test_rare_transitions_keep_their_digits(size):
    rows = weakly_coupled(size, size)
    found = result(f"markov {write_matrix(rows)} --target {size}")
    others = range(size - 1)
    weights = solve(list(zip(*leaving(rows, others))), rows[-1][:-1]) + [1]
    assert close(found["classes"][0]["stationary"], [weight / sum(weights) for weight in weights])
    assert close(found["classes"][0]["mean_hitting_time"]["from"], solve(leaving(rows, others), [1] * len(others)))
    assert found["reversible"] is False and 0 < found["absolute_spectral_gap"] < 1e-12

    for state in 0, size - 1:
        rows[state] = [Fraction(j == state) for j in range(size)]
    inner = range(1, size - 1)
    absorption = result(f"markov {write_matrix(rows)}")["absorption"]
    assert close([row[0] for row in absorption["probability"].values()],
                 solve(leaving(rows, inner), [rows[i][0] for i in inner]))
    assert close(absorption["mean_time"], solve(leaving(rows, inner), [1] * len(inner)))


def test_two_states_in_closed_form():
    a, b, steps = 1e-14, 3e-14, 10**13
    found = result(f"markov {write_matrix([[1 - a, a], [b, 1 - b]])} --start 1 --steps 1e13")
    decay = math.exp(steps * math.log1p(-a - b))
    assert close(found["n_step"]["law"], [0.75 + 0.25 * decay, 0.25 * (1 - decay)], 1e-10)
    assert close([found["absolute_spectral_gap"], found["mixing_time"], found["doeblin"]["constant"]],
                 [a + b, math.log(3) / (a + b), a + b], 1e-10)
    assert close(result("markov p.csv --steps 1e18")["n_step"]["matrix"][1], [0.75, 0.25])


def test_a_one_way_step_of_1e_14_is_not_reversible():
    assert not result(f"markov {write_matrix([[.5, .5 - 1e-14, 1e-14], [.5, 0, .5], [0, .5, .5]])}")["reversible"]


def test_the_figures_of_a_small_chain():
    write("state,cost\nsnow,10\nrain,2.5\n", "cost.csv")
    found = result(f"markov {write(WEATHER)} --start-law {write('0,1,1', 'law.csv')} --steps 1 --path snow,nice,rain "
                   "--cost cost.csv --target nice")
    one, = found["classes"]
    assert close(one["stationary"], [0.4, 0.2, 0.4]) and close(one["mean_return_time"], [2.5, 5, 2.5])
    assert close(found["n_step"]["law"], [3 / 8, 1 / 8, 1 / 2]) and close(found["hitting"]["mean_time"], [4, 4])
    assert close([one["average_cost"], found["path"]["probability"], found["slem"]], [5, 1 / 16, 0.25])
    assert (found["doeblin"], found["mixing_time"]) == ({"steps": 1, "constant": 0.5}, 1)
    assert close([step["distance"] for step in found["total_variation"][:2]], [0.1, 0.025])


def test_classes_periods_and_the_long_run():
    edges = [("t", "a", .25), ("t", "u", .75), ("u", "b1", 1), ("a", "a", 1), ("b1", "b2", 1), ("b2", "b3", 1),
             ("b3", "b1", 1)]
    found = result(f"markov {write_edges(edges)} --start t --target b2 --steps 1e18 --dot g.dot")
    assert [(c["states"], c["closed"], c["period"]) for c in found["classes"]] == [
        (["t"], False, None), (["a"], True, 1), (["u"], False, None), (["b1", "b2", "b3"], True, 3)]
    assert close(found["long_run"]["law"], [0, .25, 0, .25, .25, .25]) and found["n_step"]["law"]["b3"] == 0.75
    assert (found["hitting"]["probability"]["t"], found["hitting"]["mean_time"]["t"]) == (0.75, None)
    assert found["hitting"]["mean_time"]["u"] == 2 and found["slem"] == 1
    assert found["classes"][3]["reversed"] == [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    assert "class 3: closed, period 3" in Path("g.dot").read_text()


def drifting_torus(side):
    """Irreversible, and its stationary law is in proportion to 1 / rate."""
    for x in range(side):
        for y in range(side):
            rate = 1 / (1 + (3 * x + y * y) % 7)
            for dx, dy, p in (1, 0, .4), (-1, 0, .1), (0, 1, .3), (0, -1, .2), (0, 0, 1 / rate - 1):
                yield f"{x}_{y}", f"{(x + dx) % side}_{(y + dy) % side}", p * rate


def test_a_sparse_grid_on_every_instruction_set():
    found = result(f"markov {write_edges(drifting_torus(70))}")
    law = found["classes"][0]["stationary"]
    weights = [1 + (3 * int(x) + int(y)**2) % 7 for x, y in (name.split("_") for name in law)]
    assert close(law, np.array(weights) / sum(weights)) and found["slem"] is None
    assert result("markov p.csv", prefix="env ERGODIC_SIMD=scalar") == found


def entangled(size, first=0):
    """Random steps and a lazy one, with a stationary law in proportion to 1, 2, 3, 1, 2, 3, ..."""
    source, steps = np.random.default_rng(1), {}
    for shuffle in [source.permutation(size) for _ in range(3)]:
        for i, j in enumerate(shuffle):
            for to, p in (j, 1 / 3 / (1 + i % 3)), (i, (1 - 1 / (1 + i % 3)) / 3):
                steps[first + i, first + to] = steps.get((first + i, first + to), 0) + p
    return [(i, j, p) for (i, j), p in steps.items()]


def law_by_number(found):
    law = found["classes"][0]["stationary"]
    return [law[str(i)] for i in range(len(law))]


@unsanitized
@pytest.mark.parametrize("size, limit", [(12_000, ""), (42_000, f"prlimit --as={1 << 30}")])
def test_an_entangled_chain_is_iterated(size, limit):
    found = result(f"markov {write_edges(entangled(size))} --threads 1", prefix=limit)
    assert found["classes"][0]["method"] == "iteration"
    assert close(law_by_number(found), [(1 + i % 3) / (2 * size) for i in range(size)])


@unsanitized
def test_entangled_parts_that_are_weakly_joined_are_eliminated_alike_on_any_threads():
    size = 7500
    write_edges([*entangled(size), *entangled(size, size), (0, size, 3e-15), (size, 0, 1e-15)])
    found = result("markov p.csv --threads 3")
    assert found["classes"][0]["method"] == "elimination"
    assert close(law_by_number(found), [part * (1 + i % 3) / (8 * size) for part in (1, 3) for i in range(size)], 1e-11)
    assert result("markov p.csv --threads 1") == found


def test_a_long_path_needs_no_stack_and_no_range():
    size = 200_000
    edges = [edge for i in range(size) for edge in ((i, min(i + 1, size - 1), .6), (i, max(i - 1, 0), .4))]
    edges[:2] = [(0, 0, .4), (0, 1, .3), (0, 2, .3)]  # which makes it irreversible
    found = result(f"markov {write_edges(edges)}",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (2**20,) * 2))
    law = found["classes"][0]["stationary"]
    assert close([law[str(size - 1 - k)] for k in (0, 1, 1000)], [(2 / 3)**k / 3 for k in (0, 1, 1000)])
    assert law["0"] == 0


@pytest.mark.parametrize("text, options", [
    (".9,.1\n.3,.7\n", ""), ("Weather\n\n;1;2\r\n1;0,9;0,1\r\n2;30%;70%\r\n", ""), ("1 2\n.9 .1\n.3 .7\n", ""),
    (",2,1\n1,.1,.9\n2,.7,.3\n", ""), (".9,.3\n.1,.7\n", "--transpose"), ("9,1\n6,14\n", "--normalize"),
    ("1,1,.9\n1,2,.1\n2,1,.3\n2,2,.7\n", ""), ("P,To,From\n.9,1,1\n.1,2,1\n.3,1,2\n.7,2,2\n", ""),
    ("%%MatrixMarket matrix coordinate real general\n% made up\n2 2 4\n1 1 .9\n2 1 .3\n1 2 .1\n2 2 .7\n", ""),
    ("%%MatrixMarket matrix array real general\n2 2\n.9\n.3\n.1\n.7\n", "")])
def test_forms_of_input(text, options):
    found = result(f"markov {write(text)} {options}")
    assert found["classes"][0]["stationary"] == pytest.approx({"1": 0.75, "2": 0.25}) and not found["rows_rescaled"]


def test_letter_case_does_not_hide_the_order_of_the_states():
    write("state,Sun,Rain\nrain,.1,.9\nsun,.7,.3\n")
    write("SUN,RAIN\n8,0\n", "cost.csv")
    found = result("markov p.csv --start RAIN --steps 1 --cost cost.csv")
    assert found["n_step"]["law"] == {"rain": 0.9, "sun": 0.1}
    assert found["classes"][0]["average_cost"] == pytest.approx(2)
    write("sun,rian\n8,0\n", "cost.csv")
    assert "no state 'rian'" in refusal("markov p.csv --cost cost.csv")


def test_numbers_as_names_and_rounded_rows():
    write("state,2,1,7\n2,.333,.333,.333\n1,0,0,1\n7,1,0,0\n")
    found = result("markov p.csv --start 1 --steps 1")
    assert found["n_step"]["law"] == {"2": 0, "1": 0, "7": 1} and found["rows_rescaled"]
    assert "rescaled" in found["notes"][0]


@pytest.mark.parametrize("text, cause", [
    (",a,b\na,.5,.5\nb,.25,.25\n", "row 'b' (number 2) sums to 0.5"), (".5,.5\n.503,.505\n", "sums to 1.008"),
    (",a,b\na,1.1,-.1\nb,0,1\n", "row 'a': the entry for 'b' is negative"), (".9,.3\n.1,.7\n", "--transpose"),
    (",a,b\na,.5,.5\na,.5,.5\n", "line 3 ('a') names the state 'a' a second time"),
    (".5,.5,0\n.2,.3,.5\n", "not square"),
    (".5,.5\n.5,.5\n.5,.5\n", "not square: line 3"), ("from,to,p\na,b,1\n", "row 'b'"),
    ("from,to,p\na,a,.5\na,a,.5\n", "given twice"),
    ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 3 1\n2 1 1\n", "line 3: '3' is not an index"),
    ("%%MatrixMarket matrix coordinate real general\n2 2 3\n1 2 1\n2 1 1\n", "ends after 2 of its 3")])
def test_faults_are_named(text, cause):
    assert cause in refusal(f"markov {write(text)}")


def test_constructions_are_read_back_with_their_law():
    write("a,b,1\nb,c,2\nc,d,3\nd,a,4\n", "graph.csv")
    write("a,1\nb,2\nc,3\nd,4\n", "law.csv")
    for options, law in (("--walk", [.25, .15, .25, .35]), ("--walk --metropolis law.csv", [.1, .2, .3, .4]),
                         ("--balance law.csv", [.1, .2, .3, .4])):
        made = result(f"markov graph.csv {options} --write out.csv")
        assert close(result("markov out.csv")["classes"][0]["stationary"], law)
        assert close(made["classes"][0]["stationary"], law) and made["reversible"]
    assert made["d"] == pytest.approx(1 / (math.sqrt(2) + 8))
    made = result(f"markov {write_matrix([[0, 1], [1, 0]])} --balance {write('0.5,0.5', 'law.csv')}")
    assert made["classes"][0]["period"] == 1
    run(f"markov {write_edges([('a', 'b', 1), ('b', 'c', 1), ('c', 'a', 1)])} --reverse --write out.csv")
    assert Path("out.csv").read_text() == "state,a,b,c\na,0,0,1\nb,1,0,0\nc,0,1,0\n"


@pytest.mark.parametrize("up, down, recurrence, first", [
    ("0.3", "0.5", "positive recurrent", 0.4), ("0.5", "0.5", "null recurrent", None),
    ("0.5", "0.499", "transient", None),
    ("1/(n+2)", "n/(n+2)/1.5", "positive recurrent", math.exp(-1.5) / 1.75),
    ("n < 3 ? .5 : 0", ".5", "positive recurrent", .25),
    ("(n+1)^2 / (n+2)^2 / 2", "1/2", "positive recurrent", 6 / math.pi**2),
    ("(n+1)/(n+2)/2", "1/2", "null recurrent", None),
    ("(n+2)/(2*n+2)", "n/(2*n+2)", "transient", None), ("n % 2 ? .2 : .4", "n % 2 ? .2 : .4", "null recurrent", None),
    ("(n+2)*log(n+2) / ((n+3)*log(n+3)) / 2", "1/2", "undecided", None)])
def test_birth_and_death(up, down, recurrence, first):
    found = result(f"markov --up '{up}' --down '{down}'")
    assert (found["recurrence"], (found["stationary"] or [None])[0]) == (recurrence, pytest.approx(first, rel=1e-9))


def test_simulation_agrees_with_the_exact_values_on_any_layout():
    rows = np.random.default_rng(2).dirichlet([0.5] * 12, 12)
    command = f"markov {write_matrix(rows)} --simulate --cost {write(','.join('012345678901'), 'c.csv')} --seed 1"
    variables = result(f"{command} --draws 2000")["points"][0]["variables"]
    assert len(variables) == 13
    assert all(v["reliable"] and abs(v["mean"] - v["exact"]) < 4.5 * v["mcse_mean"] for v in variables.values())
    command += " --chains 6 --thin 77 --warmup 100"
    whole = uninterrupted(f"{command} --draws 90")
    run(f"{command} --draws 20 --output parts.h5", ranks=2)
    run(f"{command} --draws 90 --output parts.h5 --resume", prefix="env ERGODIC_SIMD=scalar")
    assert bits("parts.h5") == whole and "exact" in result("analyze parts.h5")["points"][0]["variables"]["cost"]
    assert "have changed" in refusal(f"{command} --start 1 --output parts.h5 --resume")
