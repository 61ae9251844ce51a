// The layout of cells, and the tables at fixed addresses. docs/runtime.md draws them.

// Every cell starts with these four bytes.
export const CELL_KIND = 0;
export const CELL_MARK = 1;
export const CELL_FLAGS = 2;
export const CELL_STATE = 3;
/** A string's length, or how many values or entries a vector, record or table has room for. */
export const CELL_COUNT = 4;

// The kinds of cell that are not objects.
export const CELL_FLAT = 1;
export const CELL_ROPE = 2;
export const CELL_BYTES = 3;
export const CELL_VECTOR = 4;
export const CELL_RECORD = 5;
export const CELL_SHAPE = 6;
export const CELL_TABLE = 7;

// The kinds of object.
export const KIND_OBJECT = 16;
export const KIND_ARRAY = 17;
export const KIND_FUNCTION = 18;
export const KIND_ERROR = 19;
export const KIND_BOOLEAN = 20;
export const KIND_NUMBER = 21;
export const KIND_STRING = 22;
export const KIND_SYMBOL = 23;
export const KIND_MAP = 24;
export const KIND_SET = 25;
export const KIND_WEAK_MAP = 26;
export const KIND_WEAK_SET = 27;
export const KIND_WEAK_REF = 28;
export const KIND_PROMISE = 29;
export const KIND_GENERATOR = 30;
export const KIND_ASYNC_GENERATOR = 31;
export const KIND_ARRAY_ITERATOR = 32;
export const KIND_STRING_ITERATOR = 33;
export const KIND_MAP_ITERATOR = 34;
export const KIND_SET_ITERATOR = 35;
export const KIND_TIMER = 36;
export const KIND_LIBRARY = 64;

export const BYTES_DATA = 8;
export const VECTOR_DATA = 8;
/** A record has eight bytes that the collector skips, then values. A coroutine's frame is one. */
export const RECORD_DATA = 16;

// Flat strings and shapes, which the intern tables chain through the same two fields.
export const INTERN_HASH = 8;
export const INTERN_NEXT = 12;
export const STRING_UNITS = 16;
export const ROPE_LEFT = 8;
/** Zero once the rope has been flattened, and the left side is then the whole text. */
export const ROPE_RIGHT = 12;

// Objects. Internal slots come first, then the properties that fit in the cell.
export const OBJECT_SHAPE = 4;
/** A vector of the properties that do not fit, or a dictionary's table, or zero. */
export const OBJECT_OVERFLOW = 8;
/** A vector of the integer-keyed properties, with holes for those that are absent. */
export const OBJECT_ELEMENTS = 12;
/** In that vector: how many words its header has been moved into its cell, by `dropFirstElement`. */
export const ELEMENTS_SHIFTED = CELL_FLAGS;
export const OBJECT_SLOTS = 16;
export const ARRAY_LENGTH = 16;
export const ARRAY_SIZE = 24;
export const FUNCTION_CODE = 16;
export const FUNCTION_INFO = 20;
export const FUNCTION_ENV = 24;
/** The first shape of what the function constructs or generates, or zero if that is not known yet. */
export const FUNCTION_INSTANCE_SHAPE = 28;
export const FUNCTION_SIZE = 32;

// The flags of an object.
/** A function whose `length`, `name` and `prototype` have not been made yet. */
export const OBJECT_LAZY = 1;
/** An inline cache may depend on which properties it has. */
export const OBJECT_WATCHED = 2;
/** Its integer keys are in its dictionary, and it has no elements. */
export const OBJECT_SPARSE = 4;
export const OBJECT_FROZEN_LENGTH = 8;
export const OBJECT_BOUND = 16;
export const OBJECT_HANDLED = 32;

// The flags of a property.
export const WRITABLE = 1;
export const ENUMERABLE = 2;
export const CONFIGURABLE = 4;
export const ACCESSOR = 8;
export const PLAIN = 7;
export const HIDDEN = 5;

// The start of the static heap holds tables, which begin as zeros.
export const EMPTY_VECTOR = STATIC_HEAP;
/** Holds the value of a property that has no word of its own, such as an array's length. */
export const SCRATCH_WORD = STATIC_HEAP + 8;
/** Always `undefined`: where a cache points for a property that is absent. */
export const ABSENT_WORD = STATIC_HEAP + 16;
/** Inline caches for the runtime's own lookups of symbols. */
export const ITERATOR_CACHE = STATIC_HEAP + 32;
export const PRIMITIVE_CACHE = ITERATOR_CACHE + CACHE_SIZE;
export const KEYED_CACHE = PRIMITIVE_CACHE + CACHE_SIZE;
export const SIZE_CLASSES = STATIC_HEAP + 0x100;
export const SIZE_CLASSES_BYTES = 0x300;
export const UNIT_STRINGS = SIZE_CLASSES + SIZE_CLASSES_BYTES;
export const OUTPUT_BUFFER = UNIT_STRINGS + 0x400;
export const OUTPUT_BUFFER_BYTES = 0x4000;
export const STATIC_BUCKETS = OUTPUT_BUFFER + OUTPUT_BUFFER_BYTES;
export const STATIC_BUCKET_COUNT = 0x1000;
export const SHARED_CACHE = STATIC_BUCKETS + 4 * STATIC_BUCKET_COUNT;
export const SHARED_CACHE_BYTES = 0x4000;
export const REMEMBERED = SHARED_CACHE + SHARED_CACHE_BYTES;
export const REMEMBERED_BYTES = 0x4000;
export const STATIC_CELLS = REMEMBERED + REMEMBERED_BYTES;
