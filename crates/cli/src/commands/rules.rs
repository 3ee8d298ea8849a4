//! `liars-dice rules`

use std::io::{self, Write};

use liars_dice_language::t;
use liars_dice_rules::{HouseRule, RuleSet, Rules, Ruling};
use textwrap::{WordSplitter, fill};

use crate::{
    exit::{Exit, usage},
    house_flags::HouseFlags,
};

/// Explain a rule set, or list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:
  liars-dice rules
  liars-dice rules perudo
  liars-dice rules ones-wild --exact spot-on")]
pub(crate) struct Args {
    /// pirates, classic, dead-mans-chest, alternate, common-hand, perudo or ones-wild
    #[arg(value_name = "NAME")]
    set: Option<RuleSet>,
    #[command(flatten)]
    house: HouseFlags,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let given = args.house.given();
    let set = args.set.or((!given.is_empty()).then(RuleSet::default));
    let rules = set.map(|set| args.house.apply(Rules::new(set))).transpose().map_err(usage)?;
    let out = &mut io::stdout().lock();
    section(out, t!("In every rule set, unless it says otherwise"), Ruling::COMMON)?;
    if let Some(rules @ Rules { set, .. }) = rules {
        section(out, &format!("{set}: {}", set.summary()), set.rulings())?;
        let explained = if given.is_empty() { HouseRule::ALL } else { &given };
        section(out, t!("House rules"), &house_rulings(set, explained))?;
        section(out, t!("Options"), Ruling::OPTIONS)?;
        let flags: String = rules.house_rules().map(|rule| format!(" {rule}")).collect();
        writeln!(out, "{}", t!("To play it: liars-dice play --rules {set}{flags}", set, flags))?;
    } else {
        writeln!(out, "{}\n", t!("The rule sets"))?;
        for set in RuleSet::KNOWN {
            writeln!(out, "{set:16} {}", set.summary())?;
        }
        let usual = RuleSet::default();
        writeln!(
            out,
            "\n{}",
            t!("The default is {usual}. To read one in full: liars-dice rules {usual}", usual)
        )?;
    }
    Ok(Exit::Done)
}

/// The rulings on those of `house_rules` that would change `set`.
fn house_rulings(set: RuleSet, house_rules: &[HouseRule]) -> Vec<Ruling> {
    let usual = Rules::new(set);
    let changes = |rule: &&HouseRule| usual.with(**rule).is_ok_and(|rules| rules != usual);
    house_rules.iter().filter(changes).flat_map(|rule| rule.rulings()).copied().collect()
}

fn section(out: &mut impl Write, title: &str, rulings: &[Ruling]) -> io::Result<()> {
    if rulings.is_empty() {
        return Ok(());
    }
    // Names such as two-pair must stay whole.
    let wrap = textwrap::Options::new(79).word_splitter(WordSplitter::NoHyphenation);
    let indented = |first, rest| wrap.clone().initial_indent(first).subsequent_indent(rest);
    writeln!(out, "{title}\n")?;
    for ruling in rulings {
        writeln!(out, "{}", fill(liars_dice_language::text(ruling.text), indented("- ", "  ")))?;
        for example in ruling.examples {
            writeln!(out, "{}", fill(&example.to_string(), indented("  - ", "    ")))?;
        }
    }
    writeln!(out)
}
