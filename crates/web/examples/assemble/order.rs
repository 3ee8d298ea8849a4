//! Puts a module's similar functions side by side.
//!
//! Generics make many functions that are nearly alike, and gzip looks back only 32 KiB for a repeat.
//! This order makes the download about 7% smaller, where `wasm-opt` gains nothing after gzip.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Two functions are alike if they share runs of this many bytes.
const RUN: usize = 6;
/// A run that is in more functions than this is near wherever a function is put.
const TOO_COMMON: usize = 200;
/// The next function is the one that is most like those in this many bytes before it.
const WINDOW: usize = 16_000;

pub fn group_similar_functions(wasm: &[u8]) -> anyhow::Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                let imports = imports.into_iter().flatten();
                imported = imports.filter(|it| matches!(it.ty, TypeRef::Func(_))).count();
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = order_of(&bodies);
    let mut indices: Vec<u32> = (0..).take(imported + order.len()).collect();
    for (place, old) in order.iter().enumerate() {
        indices[imported + old] = (imported + place) as u32;
    }
    let mut module = Module::new();
    Reordering { order, indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

fn order_of(bodies: &[&[u8]]) -> Vec<usize> {
    // A quarter of all runs, chosen by their bytes, says as much as all of them would.
    let sample = |body: &&[u8]| -> BTreeSet<u32> {
        body.windows(RUN).map(libdeflater::crc32).filter(|hash| hash % 4 == 0).collect()
    };
    let runs: Vec<_> = bodies.iter().map(sample).collect();
    let mut holders = BTreeMap::<u32, Vec<usize>>::new();
    for (function, its) in runs.iter().enumerate() {
        its.iter().for_each(|&run| holders.entry(run).or_default().push(function));
    }
    let sizes: Vec<_> = runs.iter().map(|its| (its.len() as f64 + 8.0).sqrt()).collect();
    let (mut likeness, mut copies) = (vec![0.0; bodies.len()], BTreeMap::<u32, i32>::new());
    // Counts a function into the window or out of it. A rare run is worth more than a common one.
    let mut count = |likeness: &mut [f64], function: usize, step: i32| {
        for run in &runs[function] {
            let (copies, holders) = (copies.entry(*run).or_default(), &holders[run]);
            *copies += step;
            if (*copies == 0 || *copies == step) && holders.len() < TOO_COMMON {
                let worth = f64::from(step) / (holders.len() as f64).sqrt();
                holders.iter().for_each(|&other| likeness[other] += worth / sizes[other]);
            }
        }
    };
    let (mut order, mut window, mut length) = (Vec::new(), VecDeque::<usize>::new(), 0);
    for _ in bodies {
        let best = |best, other| if likeness[other] > likeness[best] { other } else { best };
        let next = (0..bodies.len()).fold(0, best);
        likeness[next] = f64::NEG_INFINITY;
        while let Some(oldest) = window.pop_front_if(|_| length + bodies[next].len() > WINDOW) {
            length -= bodies[oldest].len();
            count(&mut likeness, oldest, -1);
        }
        count(&mut likeness, next, 1);
        length += bodies[next].len();
        window.push_back(next);
        order.push(next);
    }
    order
}

struct Reordering {
    /// The old place of each function that the module defines.
    order: Vec<usize>,
    /// The new index of each function, imported ones included.
    indices: Vec<u32>,
}

impl Reencode for Reordering {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&old| _ = functions.function(types[old]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        let order = self.order.clone();
        order.into_iter().try_for_each(|old| self.parse_function_body(code, bodies[old].clone()))
    }
}
