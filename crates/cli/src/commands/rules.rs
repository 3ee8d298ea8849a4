//! `liars-dice rules`

use std::io::{self, Write};

use liars_dice_rules::{RuleSet, Ruling};
use textwrap::{WordSplitter, fill};

use crate::exit::Exit;

/// Explain a rule set, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice rules
  liars-dice rules perudo")]
pub(crate) struct Args {
    /// pirates, classic, dead-mans-chest, alternate, common-hand, perudo or ones-wild
    #[arg(value_name = "NAME")]
    set: Option<RuleSet>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let out = &mut io::stdout().lock();
    section(out, "In every rule set, unless it says otherwise", Ruling::COMMON)?;
    if let Some(set) = args.set {
        section(out, &format!("{set}: {}", set.summary()), set.rulings())?;
        section(out, "Options", Ruling::OPTIONS)?;
        writeln!(out, "To play it: liars-dice play --rules {set}")?;
    } else {
        writeln!(out, "The rule sets\n")?;
        for set in RuleSet::KNOWN {
            writeln!(out, "{set:16} {}", set.summary())?;
        }
        let usual = RuleSet::default();
        writeln!(out, "\nThe default is {usual}. To read one in full: liars-dice rules {usual}")?;
    }
    Ok(Exit::Done)
}

fn section(out: &mut impl Write, title: &str, rulings: &[Ruling]) -> io::Result<()> {
    // Names such as two-pair must stay whole.
    let wrap = textwrap::Options::new(79).word_splitter(WordSplitter::NoHyphenation);
    let indented = |first, rest| wrap.clone().initial_indent(first).subsequent_indent(rest);
    writeln!(out, "{title}\n")?;
    for ruling in rulings {
        writeln!(out, "{}", fill(ruling.text, indented("- ", "  ")))?;
        for example in ruling.examples {
            writeln!(out, "{}", fill(&example.to_string(), indented("  - ", "    ")))?;
        }
    }
    writeln!(out)
}
