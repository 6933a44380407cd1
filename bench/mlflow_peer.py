"""The benchmark's peer: MLflow stores NQ301 as traces with assessments, then counts each judge's confusion matrix."""

import csv, json, os, signal, statistics, subprocess, sys, tempfile, time, urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true", MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")

import mlflow

JUDGES = ["gpt4", "davinci003", "bem"]
SENDERS = 4


def store(row):
    with mlflow.start_span(name="answer") as span:
        span.set_inputs(row["question"])
        span.set_outputs(row["answer"])
    for judge in JUDGES:
        mlflow.log_feedback(trace_id=span.trace_id, name=judge, value=row[judge] or "abstained")
    return span.trace_id


def label(trace_id, row):
    mlflow.log_expectation(trace_id=trace_id, name="human", value=row["human"])


def seconds_to_count(expected):
    start = time.perf_counter()
    counts = Counter()
    for trace in mlflow.search_traces(return_type="list", include_spans=False):
        said = {assessment.name: assessment.value for assessment in trace.info.assessments}
        counts.update((judge, said["human"], said[judge]) for judge in JUDGES)
    assert counts.total() == expected * len(JUDGES), counts
    return time.perf_counter() - start


def wait_for(server, url):
    while server.poll() is None:
        try:
            return urllib.request.urlopen(f"{url}/health")
        except OSError:
            time.sleep(0.5)
    sys.exit("MLflow's server did not start.")


def measure(rows):
    mlflow.set_experiment("nq301")
    with ThreadPoolExecutor(SENDERS) as pool:
        start = time.perf_counter()
        trace_ids = list(pool.map(store, rows))
        rate = len(rows) / (time.perf_counter() - start)
        # Not timed, since our own ingest is timed with three verdicts a case and no label.
        list(pool.map(label, trace_ids, rows))
    counts = statistics.median(seconds_to_count(len(rows)) for _ in range(3))
    return {"version": mlflow.__version__, "casesPerSecond": rate, "countsMs": counts * 1000}


file, port = sys.argv[1:]
url = f"http://127.0.0.1:{port}"
with open(file, newline="", encoding="utf-8") as text, tempfile.TemporaryDirectory() as folder:
    options = ["--backend-store-uri", f"sqlite:///{folder}/mlflow.db", "--host", "127.0.0.1", "--port", port, "--workers", "2"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen([sys.executable, "-m", "mlflow", "server", *options], cwd=folder, start_new_session=True, **quiet)
    try:
        wait_for(server, url)
        mlflow.set_tracking_uri(url)
        print(json.dumps(measure(list(csv.DictReader(text)))))
    finally:
        os.killpg(server.pid, signal.SIGKILL)
