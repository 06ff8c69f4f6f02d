import argparse
from pathlib import Path

from . import write_sample

parser = argparse.ArgumentParser("python -m explorer.data.sample", description="Write the sample wardrobe.")
parser.add_argument("folder", type=Path)
write_sample(parser.parse_args().folder)
