"""Machine operations that kernels need and numba lacks."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _address(context: Any, builder: Any, signature: Any, arguments: Any, bits: int) -> Any:
    cells = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(cells, [arguments[1]]), ir.IntType(bits).as_pointer())


def _load_eight(_: Any, data: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, 64), align=1)

    return types.int64(data, types.int64), generate


def _store_eight(_: Any, data: Any, position: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, 64), align=1)

    return types.void(data, types.int64, types.int64), generate


def _prefetch(_: Any, array: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, 8)
        options = [ir.IntType(32)(value) for value in (0, 3, 1)]  # For reading; to be kept; data, not code.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(option.type for option in options)])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *options])

    return types.void(array, types.int64), generate


def _sign_mask(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.ashr(arguments[0], arguments[0].type(63))
        # Empty assembly code hides that this is a comparison, which the compiler would turn back into a branch.
        return builder.asm(ir.FunctionType(mask.type, [mask.type]), "", "=r,0", [mask], side_effect=False)

    return types.int64(types.int64), generate


#: ``sign_mask(x)`` is -1, all ones, if ``x`` is negative, and otherwise 0. It replaces unpredictable branches.
sign_mask: Any = intrinsic(_sign_mask)
#: ``load_eight(data, position)`` is the eight bytes from there, which must exist, as an integer: the first is lowest.
load_eight: Any = intrinsic(_load_eight)
#: ``store_eight(data, position, value)`` is the opposite of `load_eight`.
store_eight: Any = intrinsic(_store_eight)
#: ``prefetch(array, position)`` starts bringing a cell of a contiguous array into the cache. Any position is safe.
prefetch: Any = intrinsic(_prefetch)
