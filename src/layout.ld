/* The system brings a program into memory in large blocks, so one that only referees would hold most of the server and
   the tools as well if its functions lay among theirs. This puts them side by side. A function goes to the first
   pattern that fits its mangled name, and one that fits none stays in .text, which costs only memory. */
SECTIONS {
    .text.tools : {
        *(.text.*serde* .text.*schemars* .text.*gimli* .text.*addr2line* .text.*demangle* .text.*Debug*)
        *(.text.*stratego*server* .text.*stratego*client* .text.*stratego*arena* .text.*stratego*transcript*)
        *(.text.*stratego*train* .text.*stratego*review* .text.*protocol*reply*read*)
        *(.text.*clap_complete* .text.*clap_builder*output* .text.*clap_builder*error*)
    }
    .text.referee : {
        /* The engine */
        *(.text.*stratego*game* .text.*stratego*notation* .text.*stratego*host* .text.*stratego*record*Record*)
        *(.text.*stratego*table*live* .text.*stratego*protocol* .text.*Computer*)
        /* Its command line */
        *(.text.main .text.*stratego*main* .text.*stratego*cli?run* .text.*stratego*cli..Arguments* .text.*stratego*cli..Tool*)
        *(.text.*stratego*cli*engine* .text.*stratego*cli*diagnosis* .text.*stratego*cli*recording*)
        *(.text._ZN??clap_builder* .text.*clap_lex* .text.*value_parser*)
        /* Other crates, and the generic functions of the standard library */
        *(.text.*memchr* .text.*chacha20* .text.*getrandom* .text.*encoding_rs_io*)
        *(.text.*raw_vec* .text.*vec_deque* .text.*drop_slow* .text.*drop_in_place* .text.*type_id*)
        *(.text.*BufWriter* .text.*write_fmt* .text.*RF*Display* .text.*core3str* .text.*alloc3str*)
        *(.text.*core3ops*call_mut* .text.*core3ops*call_once1*)
        *(.text.*GenericShunt* .text.*FlattenCompat* .text.*try_fold* .text.*sort*unstable*)
        /* The rest of the standard library */
        *(.text._R* .text.unlikely._R*)
    }
} INSERT BEFORE .text;
