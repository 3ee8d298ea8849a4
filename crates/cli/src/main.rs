//! The `liars-dice` program.

fn main() -> std::process::ExitCode {
    liars_dice::main()
}
