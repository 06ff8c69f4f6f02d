"""The `bundle-explorer` command."""

import gc
import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

lazy from streamlit.web.cli import main as streamlit

from explorer.cli.parser import parse
from explorer.errors import InputError
from explorer.places import HOME
lazy from explorer.cli.commands import run_command
lazy from explorer.cli.sources import run_without_data
lazy from explorer.data.readers import reader_for


def main(argv: Sequence[str] | None = None) -> int:
    options = parse(argv)
    gc.set_threshold(50_000)  # else a fifth of the start goes to searching torch's modules for garbage
    if isinstance(sys.stdout, io.TextIOWrapper):  # a title should not crash a terminal that cannot show it
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.command == "app":
            return _serve(options)
        result, text = (run_without_data if options.command in ("init", "download") else run_command)(options)
        print(json.dumps(result, indent=2) if options.json else text)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        named = (
            isinstance(error, OSError)
            and error.filename
            and f"cannot use {error.filename}: {error.strerror}."
        )
        print(f"bundle-explorer: {named or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nbundle-explorer: stopped. Finished runs and features are kept.", file=sys.stderr)
        return 130
    return 0


def _serve(options: Namespace) -> int:
    reader_for(options.data)  # a wrong folder should be told here, not in the browser
    flags = {
        "protocol": options.protocol,
        "split-seed": options.split_seed,
        "workspace": options.workspace,
        "device": options.device,
        "version": options.version,
    }
    passed = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    passed += [f"--own={one}" for one in options.own] + ["--trust-visitors"] * options.trust_visitors
    server = [f"--server.port={options.port}"] if options.port else []
    if options.host:
        names = dict.fromkeys(["127.0.0.1", "localhost", options.host, *options.allow_host])
        server += [f"--server.address={options.host}", *(f"--server.allowedHosts={name}" for name in names)]
    streamlit(["run", str(HOME / "app.py"), *server, "--", str(options.data), *passed], standalone_mode=False)
    return 0
