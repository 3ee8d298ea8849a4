//! Runs wasm-bindgen's generator, which is far quicker to build than its own command.

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [module, folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: liars-dice-bindgen MODULE.wasm FOLDER");
    };
    let mut generator = Bindgen::new();
    generator.input_path(module).web(true)?.typescript(false).omit_default_module_path(false);
    generator.remove_producers_section(true).generate(folder)
}
