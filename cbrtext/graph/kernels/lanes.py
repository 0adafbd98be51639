"""Operations on whole vectors that numba does not find for itself. LLVM fits them to any processor."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

__all__ = ["LANES", "STRIDE", "count_bits", "in_every_lane", "insert", "on_stack", "prefetch", "reaching"]

LANES = 64  # scores tested at once; a row of scores needs this much room past its end
STRIDE = 8  # entries of a sorted list that move at once; its length is a multiple of this


def in_every_lane(builder: Any, value: Any, width: int) -> Any:
    """Emit a vector that repeats one value."""
    zeros, first_lane = ir.VectorType(value.type, width)(None), ir.VectorType(cgutils.int32_t, width)(None)
    return builder.shuffle_vector(builder.insert_element(zeros, value, cgutils.intp_t(0)), zeros, first_lane)


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any, width: int) -> Any:
    """Emit the address of the vector that starts at one element of a contiguous array."""
    if kind.layout != "C":
        raise TypeError(f"A vector needs contiguous memory, which {kind} does not promise.")
    element = builder.gep(context.make_array(kind)(context, builder, array).data, [at])
    return builder.bitcast(element, ir.VectorType(context.get_data_type(kind.dtype), width).as_pointer())


def _reaching(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    at, own = arguments[2], in_every_lane(builder, arguments[3], LANES)
    scores, floors = (
        builder.load(_address(context, builder, signature.args[i], arguments[i], at, LANES), align=4) for i in (0, 1)
    )
    least = builder.select(builder.fcmp_ordered("<", own, floors), own, floors)
    return builder.bitcast(builder.fcmp_ordered(">=", builder.fpext(scores, least.type), least), ir.IntType(LANES))


def _insert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index, new = cgutils.intp_t, [in_every_lane(builder, value, STRIDE) for value in arguments[3:]]
    one_later = ir.VectorType(cgutils.int32_t, STRIDE)(list(range(STRIDE - 1, 2 * STRIDE - 1)))
    earlier, stored = ([cgutils.alloca_once_value(builder, vector) for vector in new] for _ in range(2))

    def is_worse(score: Any, rank: Any) -> Any:
        later = builder.and_(builder.fcmp_ordered("==", score, new[0]), builder.icmp_signed(">", rank, new[1]))
        return builder.or_(builder.fcmp_ordered("<", score, new[0]), later)

    length = builder.extract_value(context.make_array(signature.args[0])(context, builder, arguments[0]).shape, 1)
    first = builder.mul(arguments[2], length)
    with cgutils.for_range_slice(builder, first, builder.add(first, length), index(STRIDE)) as (at, _):
        addresses = [_address(context, builder, signature.args[i], arguments[i], at, STRIDE) for i in (0, 1)]
        own = [builder.load(address, align=4) for address in addresses]
        before = [builder.shuffle_vector(builder.load(earlier[i]), own[i], one_later) for i in (0, 1)]
        # An entry that is worse than the newcomer gives way to the worse of the newcomer and the entry before it.
        gives_way, follows = is_worse(*own), is_worse(*before)
        for i in (0, 1):
            entries = builder.select(gives_way, builder.select(follows, before[i], new[i]), own[i])
            builder.store(entries, addresses[i], align=4)
            builder.store(entries, stored[i])
            builder.store(own[i], earlier[i])
    return builder.extract_element(builder.load(stored[0]), index(STRIDE - 1))


def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, at = arguments
    address = builder.bitcast(_address(context, builder, signature.args[0], array, at, 1), cgutils.voidptr_t)
    to_read_from_the_nearest_cache = [cgutils.int32_t(option) for option in (0, 3, 1)]
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [address, *to_read_from_the_nearest_cache])
    return context.get_dummy_value()


# A bit for each of the LANES scores from `at` that reaches either its own floor or the common one.
reaching = intrinsic(
    lambda _, scores, floors, at, common: (types.uint64(scores, floors, types.intp, types.float64), _reaching)
)
# Keep one row of both arrays by falling score, then rising rank, with no branch to mispredict; give its last score.
insert = intrinsic(
    lambda _, scores, ranks, row, score, rank: (
        scores.dtype(scores, ranks, types.intp, scores.dtype, ranks.dtype),
        _insert,
    )
)
# Start to load an element, which may lie outside the array.
prefetch = intrinsic(lambda _, array, at: (types.void(array, types.intp), _prefetch))
count_bits = intrinsic(lambda _, word: (types.int64(word), lambda _c, builder, _s, words: builder.ctpop(words[0])))
# A pointer to LANES words that last as long as the call.
on_stack = intrinsic(
    lambda _: (
        types.CPointer(types.uint64)(),
        lambda _c, builder, *_: cgutils.alloca_once(builder, ir.IntType(64), LANES),
    )
)
