"""What CuPy's signatures do not show, read from its source."""


def words(text):
    return frozenset(text.split())


# Parameters that must be on the device, unless they are scalars.
OPERANDS = words(
    """a b x y z v m A x1 x2 a1 a2 ar ar1 ar2 arr ary array args xi xp fp condition element
    test_elements a_min a_max min max out output input weights coordinates matrix labels dst src
    keys tup arrays choices condlist choicelist sorter prototype fill_value index"""
)
# Operands whose names mean something else in other functions.
OTHER_OPERANDS = {("unravel_index", "indices"), ("digitize", "bins")}
# Functions that treat their first argument as an array, so that a scalar will not do.
NO_SCALARS = words("where clip sum mean max min broadcast_to repeat reshape expand_dims zeros_like")
# Operands that may be a list of device arrays.
SEQUENCES = words("tup arrays choices condlist choicelist")
# Parameters that need Python's integers: a 0-d device array will not do.
INTEGERS = words("shape newshape axis axes n k N M num size minlength reps kth")

# Functions that copy any operand to the device, besides those marked in names.txt.
UPLOADING = words(
    """atleast_1d atleast_2d atleast_3d hstack vstack dstack round allclose corrcoef
    empty_like zeros_like ones_like full_like ix_ frombuffer fromiter"""
)
# Functions that look only at shapes and types, wherever the array is, and answer on the host.
DESCRIBING = words(
    """shape ndim size result_type can_cast promote_types issubdtype isdtype isscalar iterable
    iscomplexobj isrealobj broadcast_shapes shares_memory may_share_memory next_fast_len"""
)
# Functions whose answer NumPy gives as a Python number, and CuPy as a 0-d array.
ZERO_D = words("count_nonzero allclose array_equal array_equiv")

# Functions that read a value back from the device before they can return.
WAITING = words(
    """nonzero flatnonzero argwhere unique unique_all unique_counts unique_inverse unique_values
    bincount histogram histogram2d histogramdd sliding_window_view compress extract place choose
    nanmin nanmax setdiff1d setxor1d union1d intersect1d trim_zeros triu_indices tril_indices
    lstsq label find_objects item tolist tobytes"""
)

# Functions that launch no kernel, those that copy only if no view will do, and composite ones.
FREE = words("empty empty_like")
RESHAPING = words("reshape ravel")
LAUNCHES = {"var": 2, "std": 3, "ptp": 3, "norm": 3, "cumsum": 2, "bincount": 5, "nonzero": 4}
# Functions whose new array is laid out as their operand is.
KEEPING_LAYOUT = words(
    "array asarray asanyarray asfortranarray astype copy empty_like zeros_like ones_like full_like"
)

UFUNC_KEYWORDS = ("out", "dtype", "casting")
# The values that a keyword may take, where CuPy knows fewer than NumPy.
CHOICES = {
    ("sort", "kind"): (None, "stable"),
    ("argsort", "kind"): (None, "stable"),
    ("astype", "casting"): (None,),
    ("astype", "subok"): (None,),
    ("einsum", "out"): (),
    ("einsum", "order"): (),
    ("packbits", "axis"): (None,),
    ("unpackbits", "axis"): (None,),
    ("sliding_window_view", "writeable"): (False,),
}

_WIDE_INTEGERS = words("int32 int64 uint32 uint64")
# The ufuncs that have `at`, and for which types: the GPU needs an atomic operation.
AT_TYPES = {
    "add": _WIDE_INTEGERS | words("float16 float32 float64"),
    "subtract": words("int32 uint32"),
    **dict.fromkeys(("maximum", "minimum"), _WIDE_INTEGERS | words("float32 float64")),
    **dict.fromkeys(("bitwise_and", "bitwise_or", "bitwise_xor"), _WIDE_INTEGERS),
}
# The ufuncs that have each of the other methods. All have `outer`.
UFUNC_METHODS = {
    "reduce": ("add", "multiply"),
    "accumulate": ("add", "multiply"),
    "reduceat": ("add",),
}
