//! Moves a module's small copies into functions of their own.
//!
//! LLVM spells out a copy of up to 32 bytes as loads and stores, whose offsets gzip cannot foresee.
//! A call to the same loads and stores is shorter, and makes the download about 4% smaller.

use wasm_encoder::{
    CodeSection, Function, FunctionSection, MemArg, Module,
    reencode::{Error, Reencode, utils},
};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, ValType, Validator,
};

/// The width of each load and store, and its offset from the start of the copy, in their order.
type Shape = Vec<(u8, u64)>;

/// An address: a local, and an offset from it.
type Place = (u32, u64);

pub fn outline_copies(wasm: &[u8]) -> anyhow::Result<Vec<u8>> {
    let types = Validator::new().validate_all(wasm)?;
    let types = types.as_ref();
    let takes_two_places = |index: &u32| {
        let function = types[types.core_type_at_in_module(*index)].unwrap_func();
        function.params() == [ValType::I32; 4] && function.results().is_empty()
    };
    let signature = (0..types.core_type_count_in_module()).find(takes_two_places);
    let Some(signature) = signature else { return Ok(wasm.to_vec()) };
    let mut outliner = Outliner {
        signature,
        first: types.function_count(),
        shapes: Vec::new(),
        bodies: Vec::new(),
    };
    for payload in Parser::new(0).parse_all(wasm) {
        if let wasmparser::Payload::CodeSectionEntry(body) = payload? {
            outliner.rewrite(&body)?;
        }
    }
    let mut module = Module::new();
    outliner.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

/// One load whose value is stored at once: its width, where to, and where from.
fn step(code: &[Operator<'_>]) -> Option<(u8, Place, Place)> {
    use Operator::*;
    let [LocalGet { local_index: to }, LocalGet { local_index: from }, load, store] = code else {
        return None;
    };
    let (width, load, store) = match (load, store) {
        (I32Load8U { memarg: load }, I32Store8 { memarg: store }) => (1, load, store),
        (I32Load16U { memarg: load }, I32Store16 { memarg: store }) => (2, load, store),
        (I32Load { memarg: load }, I32Store { memarg: store }) => (4, load, store),
        (I64Load { memarg: load }, I64Store { memarg: store }) => (8, load, store),
        _ => return None,
    };
    Some((width, (*to, store.offset), (*from, load.offset)))
}

/// The copy with which this code begins, if it has two steps or more.
fn copy_at(code: &[Operator<'_>]) -> Option<(Shape, Place, Place)> {
    let way = |&(_, to, from): &(u8, Place, Place)| (to.0, from.0, to.1.wrapping_sub(from.1));
    let first = step(code.get(..4)?)?;
    let steps: Vec<_> =
        code.chunks(4).map_while(step).take_while(|step| way(step) == way(&first)).collect();
    let &(_, to, from) = steps.iter().min_by_key(|(_, to, _)| to.1).filter(|_| steps.len() > 1)?;
    Some((steps.iter().map(|&(width, at, _)| (width, at.1 - to.1)).collect(), to, from))
}

/// It takes the two parts of the destination, and then those of the source.
fn copier(shape: &Shape) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.local_get(0).local_get(1).i32_add().local_set(0);
    code.local_get(2).local_get(3).i32_add().local_set(2);
    for &(width, offset) in shape {
        let at = MemArg { offset, align: 0, memory_index: 0 };
        code.local_get(0).local_get(2);
        match width {
            1 => code.i32_load8_u(at).i32_store8(at),
            2 => code.i32_load16_u(at).i32_store16(at),
            4 => code.i32_load(at).i32_store(at),
            _ => code.i64_load(at).i64_store(at),
        };
    }
    code.end();
    function
}

struct Outliner {
    /// The copiers' type, and the index of the first.
    signature: u32,
    first: u32,
    shapes: Vec<Shape>,
    bodies: Vec<Function>,
}

impl Outliner {
    fn rewrite(&mut self, body: &FunctionBody<'_>) -> Result<(), Error> {
        let mut function = self.new_function_with_parsed_locals(body)?;
        let code = body.get_operators_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut rest = &code[..];
        while let Some(operator) = rest.first() {
            let Some((shape, to, from)) = copy_at(rest) else {
                function.instruction(&self.instruction(operator.clone())?);
                rest = &rest[1..];
                continue;
            };
            rest = &rest[4 * shape.len()..];
            let known = self.shapes.iter().position(|known| *known == shape);
            let copier = self.first + known.unwrap_or(self.shapes.len()) as u32;
            self.shapes.extend(known.is_none().then_some(shape));
            for (local, offset) in [to, from] {
                function.instructions().local_get(local).i32_const(offset as i32);
            }
            function.instructions().call(copier);
        }
        self.bodies.push(function);
        Ok(())
    }
}

impl Reencode for Outliner {
    type Error = std::convert::Infallible;

    /// An alignment is only a hint, and without them more of the code is alike.
    fn mem_arg(&mut self, old: wasmparser::MemArg) -> Result<MemArg, Error> {
        Ok(MemArg { offset: old.offset, align: 0, memory_index: old.memory })
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        utils::parse_function_section(self, functions, section)?;
        self.shapes.iter().for_each(|_| _ = functions.function(self.signature));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        _: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        self.bodies.extend(self.shapes.iter().map(copier));
        self.bodies.iter().for_each(|body| _ = code.function(body));
        Ok(())
    }
}
