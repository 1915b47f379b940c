fn main() -> std::process::ExitCode {
    refactor::cli::main()
}
