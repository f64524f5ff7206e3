"""Group digits. An older kind of script: it reads variables, and reports no usage."""

import json
import os

import humanize

if __name__ == "__main__":
    print(json.dumps({"grouped": humanize.intcomma(int(os.environ["SKILL_PARAM_NUMBER"]))}))
