//! Lists the files of the folder that LIARS_DICE_PAGE names, for `Page::built_in` to embed.
//! A file `NAME.gz` is taken as the compressed form of `NAME`.

use std::{
    env,
    fmt::Write,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=LIARS_DICE_PAGE");
    let mut list = String::from("&[\n");
    if let Some(folder) = env::var_os("LIARS_DICE_PAGE").filter(|folder| !folder.is_empty()) {
        let folder = PathBuf::from(folder);
        if !folder.is_absolute() || !folder.join("index.html").is_file() {
            return Err(
                "LIARS_DICE_PAGE must be the absolute path of a folder with an index.html".into()
            );
        }
        println!("cargo::rerun-if-changed={}", folder.display());
        let mut paths = Vec::new();
        for entry in fs::read_dir(&folder)? {
            paths.push(entry?.path());
        }
        paths.retain(|path| path.is_file() && path.extension().is_some_and(|end| end != "gz"));
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let gzip = folder.join(format!("{name}.gz"));
            let gzip = if gzip.is_file() {
                format!("Some(include_bytes!({gzip:?}))")
            } else {
                "None".into()
            };
            let mut hasher = DefaultHasher::new();
            fs::read(&path)?.hash(&mut hasher);
            let version = hasher.finish();
            writeln!(
                list,
                "PageFile::new({name:?}, include_bytes!({path:?}), {gzip}, {version}),"
            )?;
        }
    }
    list.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), list)?)
}
