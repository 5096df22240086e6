//! The `stratego` program.

fn main() -> std::process::ExitCode {
    stratego::cli::main()
}
