"""Small wrong edits of the starters, steps and references."""

import dataclasses
import hashlib
import pathlib
import re

ROOT = pathlib.Path(__file__).resolve().parents[3]

ARGUMENT = r"((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+)"

# For each kind of mistake, patterns within one line of code and what they become.
OPERATORS = {
    "bound": [(" < ", " <= "), (" <= ", " < "), (" > ", " >= "), (" >= ", " > ")],
    "index": [
        (r"(for \(int \w+ = )0", r"\g<1>1"),
        (r" - 1\b", ""),
        (r" - (k?Radius)\b", r" - \1 + 1"),
        (r" \+ 2 \* (k?Radius)\b", r" + 2 * \1 - 1"),
    ],
    "guard": [
        (r"if \(.*\) (return|continue);", ""),
        (r" \|\| [\w. +]+ >= [\w.]+(?=\))", ""),
        (r"(?<=if \()[\w. +]+ >= [\w.]+ \|\| ", ""),
        (rf"\w+\.contains\({ARGUMENT},{ARGUMENT}\)", "true"),
        (r"if \([\w. +]+ < \w+\.\w+\) ", ""),
        (rf"\bwrap\({ARGUMENT},{ARGUMENT}\)", r"(\1)"),
    ],
    "barrier": [(r"__syncthreads\(\);", ""), (r"__syncthreads\(\)", "__syncwarp()")],
    "axes": [
        (r"Idx\.x", "Idx.y"),
        (r"Idx\.y", "Idx.x"),
        (r"\.width", ".height"),
        (r"\.height", ".width"),
        (r"\.depth", ".height"),
        (r"\(x, y\)", "(y, x)"),
        (r"\[j\]\[i\]", "[i][j]"),
        (r"part_a\b", "part_b"),
    ],
    "pitch": [
        (rf"\b(\w+)\.at\({ARGUMENT},{ARGUMENT}\)", r"\1.data[(\3) * \1.width + (\2)]"),
        (
            rf"\b(\w+)\.at\({ARGUMENT},{ARGUMENT},{ARGUMENT}\)",
            r"\1.data[((\4) * \1.height + (\3)) * \1.width + (\2)]",
        ),
        (rf"\b(\w+)\.row\({ARGUMENT}\)", r"(\1.data + (\2) * \1.width)"),
        (
            rf"\bout\.at\({ARGUMENT},{ARGUMENT}\)",
            r"decltype(out){out.data, 0, 0, in.pitch}.at(\1,\2)",
        ),
        (r"\bin\.pitch\b", "out.pitch"),
    ],
    "type": [
        (r"\bint (sum|level)\b", r"short \1"),
        (r"\bfloat (sum|tile|line|window|partial|upper|lower)\b", r"int \1"),
        (r"\bReal (score_\w|kThreshold)\b", r"float \1"),
        (r"__shared__ uint8_t", "__shared__ int8_t"),
        (r"const int (x|y|left|top|start|front|limb|a|b) =", r"const uint8_t \1 ="),
        (r"const int (x|y|left|top) =", r"const unsigned short \1 ="),
        (r"\b0\.05\b", "0.05F"),
    ],
    "rounding": [
        (rf"ceil_div\({ARGUMENT},{ARGUMENT}\)", r"((\1) / (\2))"),
        (r"__float2int_rn", "__float2int_rz"),
        (r"__float2int_rn", "__float2int_ru"),
        (r"\bfloorf\(", "truncf("),
        (r"\bfloorf\(", "roundf("),
        (r"\babs\(", "("),
        (r"\b255\b", "256"),
        (r"\b255\b", "254"),
    ],
    "texture": [
        (r" \+ kCentre\b", ""),
        (r" \+ kCentre\b", " - kCentre"),
        (r"\b0\.5F\b", "0.49F"),
        (r"\b([uv]) \+ 1\b", r"\1"),
        ("AddressModeClamp", "AddressModeBorder"),
        ("FilterModeLinear", "FilterModePoint"),
    ],
    "capped grid": [
        (r"ceil_div\((\w+\.(?:width|height|depth)),", r"ceil_div(min(\1, 2000),"),
        (r"<<<grid,", "<<<dim3(grid.x, grid.x > 6 ? min(grid.y, 20U) : grid.y, grid.z),"),
    ],
    "fixed buffer": [
        (
            r"^void launch\(.*> scratch,.*\{$",
            r"\g<0> static float* room; if (!room) cudaMalloc(&room, 1 << 25); scratch.data = room;",
        ),
    ],
    "overflow": [
        (
            rf"\b(\w+)\.at\({ARGUMENT},{ARGUMENT},{ARGUMENT}\)",
            r"\1.data[int((1U * (\4) * \1.height + (\3)) * (\1.pitch / sizeof *\1.data) + (\2))]",
        ),
    ],
    "sign": [
        (r"\w+\.weight\[j\]\[i\]", r"uint8_t(\g<0>)"),
        (r"\w+\.weight\[j\]\[i\]", r"-int8_t(-\g<0>)"),
        (r"(?<=\]\[i\] \* )(in\.at\(.*\)|tile\[.*\])(?=;)", r"int8_t(\1)"),
        (r"(?<=floorf\()map_[xy]\.at\(x, y\)", r"fabsf(\g<0>)"),
    ],
    # `launches` counts the calls of launch() since prepare(). See with_launch_counter.
    "state": [
        (r"^void launch\(.*\{$", r"\g<0> if (launches++ > 0) return;"),
        (r"^void launch\(.*\{$", r"\g<0> if (launches++ > 1) return;"),
        (
            r"^void launch\(\w+<const \w+> in,.*\{$",
            r"\g<0> static auto first = in; if (launches++ == 0) first = in; in = first;",
        ),
    ],
}


@dataclasses.dataclass(frozen=True)
class Mutant:
    lab: str
    kind: str
    original: pathlib.Path
    line: int
    changed: str  # the line as it now is
    text: str

    @property
    def place(self) -> str:
        return f"{self.lab[:2]}/{self.original.stem}"

    def rank(self, seed: int) -> bytes:
        """Its place in a shuffle that an edit of some other line does not disturb."""
        return hashlib.sha256(f"{seed} {self.place} {self.changed}".encode()).digest()


def with_launch_counter(text: str) -> str:
    """Adds the counter, and resets it in prepare(), without moving any line."""
    return re.sub(
        r"^\w+ prepare\([^{]*\{",
        r"static int launches; \g<0> launches = 0;",
        text,
        flags=re.MULTILINE,
    )


def mutants_of(lab: str, file: pathlib.Path) -> list[Mutant]:
    lines = file.read_text().split("\n")
    found = {}
    for number, line in enumerate(lines):
        code = "" if line.startswith("#") else line.split("//")[0].rstrip()
        for kind, rules in OPERATORS.items():
            for pattern, replacement in rules:
                for match in re.finditer(pattern, code):
                    new = code[: match.start()] + match.expand(replacement) + code[match.end() :]
                    text = "\n".join([*lines[:number], new, *lines[number + 1 :]])
                    if kind == "state":
                        text = with_launch_counter(text)
                    changed = new.strip() or f"(without) {code.strip()}"
                    found[text] = Mutant(lab, kind, file, number + 1, changed, text)
    return list(found.values())


def all_mutants() -> list[Mutant]:
    mutants = []
    for starter in sorted(ROOT.glob("labs/*/starter.cu")):
        lab = starter.parent.name
        solutions = ROOT / "solutions" / lab
        for file in [starter, *sorted(solutions.glob("steps/*.cu")), solutions / "reference.cu"]:
            mutants += mutants_of(lab, file)
    return mutants


def sample(count: int, seed: int) -> list[Mutant]:
    """The kinds take turns, so that the rare ones are not crowded out."""
    turns = dict.fromkeys(OPERATORS, 0)
    order = []
    for mutant in sorted(all_mutants(), key=lambda one: one.rank(seed)):
        turns[mutant.kind] += 1
        order.append((turns[mutant.kind], mutant))
    return [mutant for _, mutant in sorted(order, key=lambda pair: pair[0])[:count]]
