//! A step of `crates/web/build`: makes the page's folder from what Cargo has built.
//!
//! It is an example because a second binary in the repository would break `cargo install --git`.
//! It calls wasm-bindgen's generator, which is far quicker to build than that project's command.

mod copies;
mod order;

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use liars_dice_language::{Language, msg};
use libdeflater::{CompressionLvl, Compressor};
use serde_json::{Value, json};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [profile, messages, out] = &env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: assemble PROFILE CARGO_MESSAGES FOLDER");
    };
    let is_debug = profile == "dev";
    let messages = fs::read_to_string(messages)?;
    let messages: Vec<Value> = messages.lines().map(str::parse).collect::<Result<_, _>>()?;
    let reported = |package: &str, field: &str| {
        let id = format!("#{package}@");
        let is_about = |it: &&Value| it["package_id"].as_str().is_some_and(|its| its.contains(&id));
        let path = messages.iter().filter(is_about).find_map(|it| it.pointer(field)?.as_str());
        path.map(PathBuf::from).with_context(|| format!("Cargo reported no {field} of {package}"))
    };
    let module = reported("liars-dice-web", "/filenames/0")?;
    let endgames = reported("liars-dice-bots", "/out_dir")?.join("endgames");

    // These files are slow to make, so they are kept until the module changes.
    let made = Path::new(out).join("module");
    let done = made.with_extension("done");
    let changed = |path: &Path| fs::metadata(path).and_then(|about| about.modified()).ok();
    if changed(&done) <= changed(&module) {
        make_empty(&made)?;
        let mut generator = Bindgen::new();
        generator.input_path(&module).web(true)?.typescript(false).omit_default_module_path(false);
        generator.remove_producers_section(true).remove_name_section(!is_debug).generate(&made)?;
        ensure!(!made.join("snippets").exists(), "the page's scripts belong in crates/web/page");
        if !is_debug {
            let wasm = made.join("liars_dice_web_bg.wasm");
            let outlined = copies::outline_copies(&fs::read(&wasm)?)?;
            fs::write(&wasm, order::group_similar_functions(&outlined)?)?;
        }
        fs::copy(endgames, made.join("endgames.bin"))?;
        compress_all(&made, is_debug)?;
        fs::write(done, "")?;
    }

    let page = Path::new(out).join("page");
    make_empty(&page)?;
    copy_all(Path::new("crates/web/page"), &page)?;
    write_catalogues(&page)?;
    stamp_service_worker(&page, &made)?;
    compress_all(&page, is_debug)?;
    copy_all(&made, &page)
}

/// Writes a file for each language, which `page/language.js` reads.
fn write_catalogues(page: &Path) -> anyhow::Result<()> {
    for &language in Language::ALL[1..].iter().chain(&[Language::Pseudo]) {
        let (tag, messages) = (language.tag(), liars_dice_catalogues::catalogue(language));
        // The template of this name in `index.html` is shown when the module cannot speak.
        let failure = [
            msg!("The page could not be loaded"),
            msg!("Check your connection. It needs a browser with WebAssembly."),
            msg!("Try again"),
        ];
        let failure = failure.map(|message| messages.get(message, 0));
        let file = json!({ "tag": tag, "messages": messages, "failure": failure });
        fs::write(page.join(format!("{tag}.json")), file.to_string())?;
    }
    Ok(())
}

/// A browser fetches the page again only when the worker's bytes change, so they hold its hash.
fn stamp_service_worker(page: &Path, made: &Path) -> anyhow::Result<()> {
    let mut files = BTreeMap::new();
    for file in page.read_dir()?.chain(made.read_dir()?) {
        let path = file?.path();
        if path.extension().is_some_and(|ending| ending != "gz") {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            files.insert(name, libdeflater::crc32(&fs::read(path)?));
        }
    }
    let version: String = files.values().map(|sum| format!("{sum:08x}")).collect();
    files.retain(|name, _| !["offline.js", "icon.png", "endgames.bin"].contains(&name.as_str()));
    files.retain(|name, _| !name.ends_with(".json"));
    let (path, names) = (page.join("offline.js"), Vec::from_iter(files.keys()));
    let script = fs::read_to_string(&path)?;
    Ok(fs::write(path, format!("const VERSION = {version:?}, FILES = {names:?};\n{script}"))?)
}

fn make_empty(folder: &Path) -> anyhow::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

fn copy_all(from: &Path, to: &Path) -> anyhow::Result<()> {
    for file in from.read_dir()? {
        let file = file?;
        fs::copy(file.path(), to.join(file.file_name()))?;
    }
    Ok(())
}

/// Writes `NAME.gz` beside each file. libdeflate leaves the module about 5% smaller than gzip does.
fn compress_all(folder: &Path, is_debug: bool) -> anyhow::Result<()> {
    let level = if is_debug { CompressionLvl::fastest() } else { CompressionLvl::best() };
    let mut compressor = Compressor::new(level);
    for file in folder.read_dir()?.collect::<Result<Vec<_>, _>>()? {
        let bytes = fs::read(file.path())?;
        let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
        let length = compressor.gzip_compress(&bytes, &mut packed)?;
        fs::write(file.path().with_added_extension("gz"), &packed[..length])?;
    }
    Ok(())
}
