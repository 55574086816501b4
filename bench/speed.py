"""Time every feature beside its peer, and print a Markdown table.

    speed.py [WORDS...] [--shared FOLDER] [--runs N] [--cache FOLDER]

Only the rows whose names hold one of the words run. Each figure is the median of whole processes,
each in a fresh folder with no workspace, unless the row's name says otherwise.
"""

import argparse
import compileall
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median

PEERS = f"{shlex.quote(sys.executable)} {shlex.quote(str(Path(__file__).with_name('peers.py')))}"
RETAIL = "--min-support 0.001 --min-confidence 0.2"


@dataclass(frozen=True)
class Job:
    """Shell commands. `$D` is the public data, `$C` its hiding cases, `$M` the made inputs."""

    label: str
    timed: str
    before: str = ""
    needs: tuple[str, ...] = ()
    times_itself: bool = False


Row = tuple[str, Job, Job | None]


def release(source: str, more: str = "", label: str = "ppdm", needs: tuple[str, ...] = ()) -> Job:
    return erasure(source, f"--depth thresholds {more}", label, needs)


def erasure(source: str, more: str = "", label: str = "ppdm", needs: tuple[str, ...] = ()) -> Job:
    out = "out" + Path(source.split()[0]).suffix
    hide = f"--hide-file $C/retail-20-rules.txt {RETAIL} --margin 0"
    return Job(label, f"ppdm release {source} {hide} --out {out} --key k {more}", needs=needs)


def after(job: Job, timed: str) -> Job:
    return Job("ppdm", timed, job.timed, job.needs)


def fhsar(source: str, case: str, thresholds: str, needs: tuple[str, ...] = ()) -> Job:
    setup = f"cp {source} in.dat; sed 's/,//g; s/=>/==>/' $C/{case}.txt > rules.txt"
    command = f"java -jar $JAR run FHSAR $PWD/in.dat out.dat {thresholds} rules.txt"
    return Job("SPMF FHSAR", command, setup, needs)


def mining(source: str, support: str, needs: tuple[str, ...] = ()) -> tuple[Job, Job]:
    ours = f"ppdm itemsets {source} --min-support {support} --out found.csv"
    theirs = f"{PEERS} pyfim {source} {support} found.csv"
    return Job("ppdm", ours, needs=needs), Job("pyfim", theirs, needs=needs)


def supplier(attribute: str, more: str, label: str = "ppdm", sales: str = "sales") -> Job:
    """A grocer's year of sales, with the products' ranges or categories from a dimension."""
    command = (
        f"ppdm release $M/{sales}.parquet --basket basket_id --item product_id"
        f" --dimension $M/{attribute}.parquet --with {attribute} --hide-file $M/{attribute}.txt"
        f" --min-support 0.002 --min-confidence 0.15 --out {sales}.parquet"
        f" --keep store_id,week,household_id,quantity,sales_value --name {sales}-out {more}"
    )
    return Job(label, command, needs=("sales.parquet",))


def rows() -> Iterator[Row]:
    yield from erasing_rows()
    yield from supplier_rows()
    yield from growth_rows()
    yield from basket_rows()
    yield from table_rows()


def erasing_rows() -> Iterator[Row]:
    one, retail = ("1000000.dat",), "$D/retail.dat"
    for name, source, needs in ("retail", retail, ()), ("1M", "$M/1000000.dat", one):
        peer = fhsar(source, "retail-20-rules", "0.001 0.2", needs)
        yield f"erase, {name}", erasure(source, needs=needs), peer
    small = erasure(retail, label="erase")
    api = f"{PEERS} ppdm_release {retail} $C/retail-20-rules.txt 0.001 0.2 full"
    yield "erase, retail frame to frame (API call)", Job("ppdm", api, times_itself=True), small
    bare = f"ppdm release {retail} --hide-file $C/retail-20-rules.txt --out out.dat"
    yield "erase, retail with no thresholds", Job("ppdm", bare), small
    plain = Job("no evidence", f"ppdm rules {retail} {RETAIL} --out r.csv")
    yield (
        "evidence of mined rules, retail",
        Job("ppdm", f"{plain.timed} --measures evidence"),
        plain,
    )


def supplier_rows() -> Iterator[Row]:
    timed = f"{PEERS} supplier_fhsar $C/.. $M $JAR"
    peer = Job("SPMF FHSAR", timed, needs=("sales.parquet",), times_itself=True)
    hidden, cells = (
        supplier("range", "--depth thresholds", "thresholds"),
        "--totals-by store_id,week",
    )
    yield "supplier, depth thresholds", hidden, peer
    yield "supplier, erased within store and week", supplier("range", cells), peer
    renamed = supplier("range", "--depth thresholds --pseudonymize household_id,basket_id")
    yield "supplier, pseudonyms", renamed, hidden
    categories = supplier("product_category", "--depth thresholds")
    yield "supplier by category", categories, None
    yield (
        "supplier by category, report",
        after(categories, "ppdm report sales-out --out r.html"),
        None,
    )
    first, second = (
        supplier("range", f"{cells} --series feed", m, m) for m in ("january", "february")
    )
    yield "supplier, second month of a series", after(first, second.timed), first
    yield "supplier, the same month again", after(first, first.timed), first


def growth_rows() -> Iterator[Row]:
    def dummies(size: int) -> Job:
        request = "--hide '1 => 2' --min-support 50% --min-confidence 50% --depth thresholds"
        command = f"ppdm release $M/block-{size}-2-90.dat {request} --treatment dummy --out out.dat"
        return Job(f"{size:,} baskets", command, needs=(f"block-{size}-2-90.dat",))

    def hidden_item(items: int) -> Job:
        request = "--hide-item 1 --min-support 30% --min-confidence 50% --out out.dat"
        name = f"block-1000-{items}-50.dat"
        return Job(f"{items} items", f"ppdm release $M/{name} {request}", needs=(name,))

    yield "growth, dummies in 90% of 100,000 baskets", dummies(100_000), dummies(10_000)
    yield "growth, --hide-item among 12 items (523,250 rules)", hidden_item(12), hidden_item(9)
    refused = Job("ppdm", "ppdm itemsets $D/chess.dat --min-support 0.1 || test $? = 2")
    mined = Job("mining at 0.6", "ppdm itemsets $D/chess.dat --min-support 0.6 --out found.csv")
    yield "growth, chess refused at 0.1", refused, mined


def basket_rows() -> Iterator[Row]:
    one, retail = ("1000000.dat",), "$D/retail.dat"
    small, large = release(retail, label="delete"), release("$M/1000000.dat", "", "1M release", one)
    yield "release, retail", small, fhsar(retail, "retail-20-rules", "0.001 0.2")
    yield "release, 1M", large, fhsar("$M/1000000.dat", "retail-20-rules", "0.001 0.2", one)
    bms2 = "--hide-file $C/bms2-20-rules.txt --min-support 0.003 --min-confidence 0.3 --margin 0"
    ours = Job("ppdm", f"ppdm release $D/bms2.dat {bms2} --depth thresholds --out out.dat")
    yield "release, bms2", ours, fhsar("$D/bms2.dat", "bms2-20-rules", "0.003 0.3")
    ten = release("$M/10000000.dat", "--memory-limit 4GB", needs=("10000000.dat",))
    yield "release, ten million in 4 GB", ten, large
    for kind in "csv", "parquet":
        long = release(f"$M/long.{kind} --basket basket --item item", needs=(f"long.{kind}",))
        yield f"release, retail as long {kind}", long, small
    api = f"{PEERS} ppdm_release {retail} $C/retail-20-rules.txt 0.001 0.2 thresholds"
    yield "release, retail frame to frame (API call)", Job("ppdm", api, times_itself=True), small

    ours, theirs = mining("$M/1000000.dat", "0.001", one)
    yield "itemsets, 1M from the file", ours, theirs
    loaded = "ppdm itemsets big --min-support 0.001 --out found.csv"
    yield (
        "itemsets, 1M loaded",
        Job("ppdm", loaded, "ppdm load $M/1000000.dat --name big", one),
        theirs,
    )
    for file, support in (
        *(("mushroom.dat", "0.1"), ("chess.dat", "0.6"), ("connect.dat.gz", "0.9")),
        *(("accidents_partial.dat", "0.3"), ("T10I4D100K.dat", "0.001"), ("retail.dat", "0.001")),
    ):
        yield f"itemsets, {file} at {support}", *mining(f"$D/{file}", support)
    for case in "groceries.csv 0.005 0.2", "retail.dat 0.001 0.2", "bms2.dat 0.003 0.3":
        ours = Job("ppdm", f"{PEERS} ppdm_rules $D/{case}", times_itself=True)
        theirs = Job("mlxtend", f"{PEERS} mlxtend_rules $D/{case}", times_itself=True)
        yield f"rules, {case.split()[0]} from a frame (API call)", ours, theirs

    restore = "ppdm restore out.dat --key k --out again.dat"
    dummy = release(retail, "--treatment dummy", "dummy")
    outsource = Job("outsource", f"ppdm release {retail} --outsource --out out.dat --key k")
    yield "restore, 1M", after(large, restore), large
    yield "restore, retail", after(small, restore), small
    yield "dummy, retail", dummy, small
    yield "dummy, retail, restore", after(dummy, restore), small
    yield "dummy, 1M", release("$M/1000000.dat", "--treatment dummy", needs=one), dummy
    yield "outsource, retail", outsource, small
    yield "outsource, retail, restore", after(outsource, restore), small
    big = Job("ppdm", outsource.timed.replace(retail, "$M/1000000.dat"), needs=one)
    yield "outsource, 1M", big, outsource
    answer = f"{outsource.timed}; ppdm itemsets out.dat --min-count 89 --out answer.json"
    decode = Job("ppdm", "ppdm decode answer.json --key k --min-count 89 --out true.csv", answer)
    yield "outsource, retail, decode", decode, small
    for method in "dilute", "fhsar", "dsr":
        yield f"method {method}, retail", release(retail, f"--method {method}"), small
    check = f"ppdm verify out.dat --hide-file $C/retail-20-rules.txt {RETAIL}"
    yield "verify, retail", after(small, check), small
    yield "report, retail", after(small, "ppdm report retail-release-1 --out r.html"), None


def table_rows() -> Iterator[Row]:
    quasi = "sex,age,race,marital-status,education,native-country,workclass,occupation"
    trees = (f"--hierarchy {c}=$D/hierarchies/adult_hierarchy_{c}.csv" for c in quasi.split(","))
    people = f"--layout table --quasi {quasi} {' '.join(trees)} --sensitive salary-class --k 5"
    people += " --l-diversity 1"
    anonymous = f"{people} --out out.csv --key k"
    yield "anonymity, Adult", Job("ppdm", f"ppdm release $D/adult_arx.csv {anonymous}"), None
    many = Job("ppdm", f"ppdm release $M/people.csv {anonymous}", needs=("people.csv",))
    yield "anonymity, 1M rows", many, None
    means = "--k 5 --anonymize microaggregate --out out.csv --key k"
    census = f"ppdm release $D/casc_census.csv --quasi AFNLWGT,AGI,FEDTAX,PTOTVAL {means}"
    yield "microaggregation, Census", Job("ppdm", census), None
    amounts = f"ppdm release $M/amounts.csv --quasi a,b,c,d {means}"
    yield "microaggregation, 1M rows", Job("ppdm", amounts, needs=("amounts.csv",)), None
    explore = "ppdm explore $D/adult_arx.csv --layout table --target salary-class"
    yield "explore, Adult", Job("ppdm", explore), None
    wide = "ppdm rules $D/Corel5k-sparse.arff --min-support 0.01 --min-confidence 0.5 --out r.csv"
    yield "rules, Corel5k (873 columns)", Job("ppdm", wide), None
    yield "ppdm --help", Job("ppdm", "ppdm --help"), None
    yield "ppdm list", Job("ppdm", "ppdm list", "ppdm load $D/groceries.csv"), None


def recipe(name: str) -> str:
    """The command that makes an input in `$M`."""
    if name.startswith("long"):
        return f"{PEERS} long_copy $D/retail.dat $M/{name}"
    if name == "sales.parquet":
        return f"{PEERS} supplier_files $C/.. $M"
    if name == "amounts.csv":
        return f"{PEERS} amounts $M/{name}"
    if name.startswith("block"):
        return f"{PEERS} block $M/{name} {Path(name).stem.partition('-')[2].replace('-', ' ')}"
    if name == "people.csv":
        # Adult's rows with ages drawn afresh, so that they seldom repeat.
        shake = "NR == 1 { print; next } "
        shake += "{ for (n = 0; n < 34; n++) { $2 = 17 + int(74 * rand()); print } }"
        return f"awk -F';' -v OFS=';' 'BEGIN {{ srand(1) }} {shake}' $D/adult_arx.csv > $M/{name}"
    return f"{shlex.quote(sys.executable)} $C/../grow.py $D/retail.dat {Path(name).stem} $M/{name}"


def run(command: str, folder: str) -> tuple[float, float, str]:
    """Seconds, peak memory in MiB, and what was printed."""
    with tempfile.TemporaryFile("w+") as printed:
        start = time.perf_counter()
        process = subprocess.Popen(
            ["bash", "-ec", command], cwd=folder, stdout=printed, stderr=printed
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        printed.seek(0)
        if status:
            raise SystemExit(f"{command}\n{printed.read()}")
        return seconds, usage.ru_maxrss / 1024, printed.read()


def once(job: Job) -> tuple[float, float, float]:
    """Seconds, peak memory in MiB, and the workspace in MB."""
    for name in job.needs:
        if not Path(os.environ["M"], name).exists():
            run(recipe(name), os.environ["M"])
    with tempfile.TemporaryDirectory() as folder:
        run(job.before, folder)
        seconds, peak, printed = run(job.timed, folder)
        stored = sum(file.stat().st_size for file in Path(folder).glob("ppdm.duckdb*")) / 1e6
    return float(printed.split()[-1]) if job.times_itself else seconds, peak, stored


def measure(jobs: list[Job], runs: int) -> list[tuple[float, float, float]]:
    """The jobs take turns, so that a slow minute of the machine slows them alike."""
    rounds, start = [], time.perf_counter()
    while len(rounds) < runs and time.perf_counter() - start < 60:
        rounds.append([once(job) for job in jobs])
    by_job = (zip(*results, strict=True) for results in zip(*rounds, strict=True))
    return [(median(times), max(peaks), max(stored)) for times, peaks, stored in by_job]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cache", type=Path, default=Path(__file__).parents[1] / "build/bench")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    if not (spmf := find_spec("spmf")) or not spmf.origin:
        raise SystemExit("The peers are missing. Run make bench, which installs them.")
    places = {"D": args.shared / "data", "C": args.shared / "bench/cases", "M": args.cache}
    places["JAR"] = Path(spmf.origin).with_name("binaries") / "spmf.jar"
    os.environ.update({name: str(path.resolve()) for name, path in places.items()})
    os.environ.pop("PPDM_DB", None)
    # An installed package has its bytecode, as the peers do.
    compileall.compile_dir(Path(__file__).parents[1] / "ppdm_sql", quiet=1)
    print("| work | seconds | MiB | workspace MB | beside | seconds | MiB | time ratio |")
    print("|---|--:|--:|--:|---|--:|--:|--:|")
    for name, ours, peer in rows():
        if not args.words or any(word in name for word in args.words):
            (seconds, peak, stored), *beside = measure([ours, peer] if peer else [ours], args.runs)
            cells = [name, f"{seconds:.2f}", f"{peak:.0f}", f"{stored:.0f}", "", "", "", ""]
            if peer:
                ((theirs, their_peak, _),) = beside
                cells[4:] = (
                    peer.label,
                    f"{theirs:.2f}",
                    f"{their_peak:.0f}",
                    f"{seconds / theirs:.2f}",
                )
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
