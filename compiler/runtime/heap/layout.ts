// The offsets of the fields of cells, and the tables at fixed addresses. A hash table's fields are in
// table.ts, and a record's are in the file that uses it. Those of environments and coroutine frames
// are in compiler/abi, because generated code reads them too.

// Every cell starts with these four bytes.
const CELL_KIND = 0;
const CELL_MARK = 1;
const CELL_FLAGS = 2;
const CELL_STATE = 3;
/** A string's length, or how many values or entries a vector, record or table has room for. */
const CELL_COUNT = 4;

// The kinds of cell that are not objects.
const CELL_FLAT = 1;
const CELL_ROPE = 2;
const CELL_BYTES = 3;
const CELL_VECTOR = 4;
const CELL_RECORD = 5;
const CELL_SHAPE = 6;
const CELL_TABLE = 7;

// The kinds of object.
const KIND_OBJECT = 16;
const KIND_ARRAY = 17;
const KIND_FUNCTION = 18;
const KIND_ERROR = 19;
const KIND_BOOLEAN = 20;
const KIND_NUMBER = 21;
const KIND_STRING = 22;
const KIND_SYMBOL = 23;
const KIND_MAP = 24;
const KIND_SET = 25;
const KIND_WEAK_MAP = 26;
const KIND_WEAK_SET = 27;
const KIND_WEAK_REF = 28;
const KIND_PROMISE = 29;
const KIND_GENERATOR = 30;
const KIND_ASYNC_GENERATOR = 31;
const KIND_ARRAY_ITERATOR = 32;
const KIND_STRING_ITERATOR = 33;
const KIND_MAP_ITERATOR = 34;
const KIND_SET_ITERATOR = 35;
const KIND_TIMER = 36;
const KIND_REGEXP = 40;
const KIND_REGEXP_ITERATOR = 41;
const KIND_ARRAY_BUFFER = 42;
const KIND_TYPED_ARRAY = 43;
const KIND_DATA_VIEW = 44;
const KIND_BIG_INT = 45;
const KIND_DATE = 50;
const KIND_FINALIZATION_REGISTRY = 51;
const KIND_MODULE = 52;
const KIND_PROXY = 60;
const KIND_ARGUMENTS = 61;
const KIND_LIBRARY = 64;

const BYTES_DATA = 8;
const VECTOR_DATA = 8;
/** A record has eight bytes that the collector skips, then values. A coroutine's frame is one. */
const RECORD_DATA = 16;

// Flat strings and shapes, which the intern tables chain through the same two fields.
const INTERN_HASH = 8;
const INTERN_NEXT = 12;
/** The address of the units: STRING_UNITS in the same cell or, for a slice, some place in its owner. */
const STRING_DATA = 16;
const STRING_UNITS = 20;
const SLICE_OWNER = 20;
const SLICE_SIZE = 24;
const ROPE_LEFT = 8;
/** Zero once the rope has been flattened, and the left side is then the whole text. */
const ROPE_RIGHT = 12;

// Shapes, which objects/shapes.ts explains.
const SHAPE_PARENT = 4;
/** The property that it adds. In a root, the prototype. */
const SHAPE_KEY = 16;
const SHAPE_PROTOTYPE = 24;
const SHAPE_ROOT = 32;
/** The property's flags. In a root, all that tells it from other roots of the prototype. */
const SHAPE_DETAILS = 36;
/** The property's offset in the object, or if negative, the complement of its offset in the overflow. */
const SHAPE_OFFSET = 40;
/** The offset just after the last word of the object that is in use. */
const SHAPE_END = 44;
const SHAPE_COUNT = 48;
const SHAPE_OVERFLOW_COUNT = 52;
/** The node of the program's tree of shapes that stands for its longest prefix, and how many keys that has. */
const SHAPE_NODE = 56;
const SHAPE_NODE_DEPTH = 60;
const SHAPE_BYTES = 64;

/** In a root: the size of a new object. */
const ROOT_SIZE = SHAPE_OFFSET;
/** In a root: how many more objects are made before the size is cut to ROOT_WIDEST. */
const ROOT_TRIALS = 64;
/** In a root: the greatest SHAPE_END among its descendants. */
const ROOT_WIDEST = 68;
const ROOT_BYTES = 72;

// Objects. Internal slots come first, then the properties that fit in the cell.
const OBJECT_SHAPE = 4;
/** A vector of the properties that do not fit, or a dictionary's table, or zero. */
const OBJECT_OVERFLOW = 8;
/** A vector of the integer-keyed properties, with holes for those that are absent. */
const OBJECT_ELEMENTS = 12;
/** In that vector: how many words its header has been moved into its cell, by `dropFirstElement`. */
const ELEMENTS_SHIFTED = CELL_FLAGS;
const OBJECT_SLOTS = 16;
const ARRAY_LENGTH = 16;
const ARRAY_SIZE = 24;
const FUNCTION_CODE = 16;
const FUNCTION_INFO = 20;
const FUNCTION_ENV = 24;
/** The first shape of what the function constructs or generates, or zero if that is not known yet. */
const FUNCTION_INSTANCE_SHAPE = 28;
const FUNCTION_SIZE = 32;

// The flags of an object.
/** A function whose `length`, `name` and `prototype` have not been made yet. */
const OBJECT_LAZY = 1;
/** An inline cache may depend on which properties it has. */
const OBJECT_WATCHED = 2;
/** Its integer keys are in its dictionary, and it has no elements. */
const OBJECT_SPARSE = 4;
const OBJECT_FROZEN_LENGTH = 8;
const OBJECT_BOUND = 16;
const OBJECT_HANDLED = 32;
/** It lacks some member that it has in Node. */
const OBJECT_INCOMPLETE = 128;

// The flags of a property.
const WRITABLE = 1;
const ENUMERABLE = 2;
const CONFIGURABLE = 4;
const ACCESSOR = 8;
const PLAIN = 7;
const HIDDEN = 5;

// The start of the static heap holds tables, which begin as zeros.
const EMPTY_VECTOR = STATIC_HEAP;
/** Holds the value of a property that has no word of its own, such as an array's length. */
const SCRATCH_WORD = STATIC_HEAP + 8;
/** Always `undefined`: where a cache points for a property that is absent. */
const ABSENT_WORD = STATIC_HEAP + 16;
/** Inline caches for the runtime's own lookups of symbols. */
const ITERATOR_CACHE = STATIC_HEAP + 32;
const PRIMITIVE_CACHE = ITERATOR_CACHE + CACHE_SIZE;
const KEYED_CACHE = PRIMITIVE_CACHE + CACHE_SIZE;
const NEXT_CACHE = KEYED_CACHE + CACHE_SIZE;
const RETURN_CACHE = NEXT_CACHE + CACHE_SIZE;
const SIZE_CLASSES = STATIC_HEAP + 0x100;
const SIZE_CLASSES_BYTES = 0x300;
const UNIT_STRINGS = SIZE_CLASSES + SIZE_CLASSES_BYTES;
const OUTPUT_BUFFER = UNIT_STRINGS + 0x400;
const OUTPUT_BUFFER_BYTES = 0x4000;
const STATIC_BUCKETS = OUTPUT_BUFFER + OUTPUT_BUFFER_BYTES;
const STATIC_BUCKET_COUNT = 0x1000;
const SHARED_CACHE = STATIC_BUCKETS + 4 * STATIC_BUCKET_COUNT;
const SHARED_CACHE_BYTES = 0x1_0000;
const REMEMBERED = SHARED_CACHE + SHARED_CACHE_BYTES;
const REMEMBERED_BYTES = 0x4000;
const STATIC_CELLS = REMEMBERED + REMEMBERED_BYTES;
