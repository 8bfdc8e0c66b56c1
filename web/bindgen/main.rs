//! `bindgen MODULE.wasm FOLDER` writes the module's JavaScript side. Cargo.lock keeps its version equal to the
//! library's, which an installed `wasm-bindgen` would not be.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)?;
    Ok(())
}
