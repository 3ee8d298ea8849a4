//! Runs wasm-bindgen's generator, which is far quicker to build than its own command, and
//! compresses the module, which libdeflate leaves about 5% smaller than gzip does.

use std::{fs, path::Path};

use anyhow::bail;
use libdeflater::{CompressionLvl, Compressor};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [profile, module, folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: liars-dice-bindgen PROFILE MODULE.wasm FOLDER");
    };
    let is_debug = profile == "dev";
    let mut generator = Bindgen::new();
    generator.input_path(module).web(true)?.typescript(false).omit_default_module_path(false);
    generator.remove_producers_section(true).remove_name_section(!is_debug).generate(folder)?;

    let module = Path::new(folder).join(format!("{}_bg.wasm", generator.stem()?));
    let bytes = fs::read(&module)?;
    let level = if is_debug { CompressionLvl::default() } else { CompressionLvl::best() };
    let mut compressor = Compressor::new(level);
    let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
    let length = compressor.gzip_compress(&bytes, &mut packed)?;
    Ok(fs::write(module.with_added_extension("gz"), &packed[..length])?)
}
