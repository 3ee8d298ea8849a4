//! Pearson's chi-square test of each player's faces against a fair die.

use serde::Serialize;

/// Dice stand out to the eye once one player's would be this rarely so uneven.
const STRIKING: f64 = 0.05;

/// Dice are suspect once any of the players' would be this rarely so uneven. With few dice, so small
/// a chance comes out up to four times too low, and false alarms must stay under one in a thousand.
const SUSPECT: f64 = 1.0 / 5000.0;

/// How far some rolls are from even.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fairness {
    /// How often a fair die would show each face, on average.
    pub expected: f64,
    /// The statistic, with five degrees of freedom.
    pub chi_square: f64,
    /// The chance that one player's fair dice come out at least this uneven.
    pub p: f64,
    /// How many players' dice were tested together.
    pub tested: usize,
    /// The chance that fair dice leave at least one of those players this uneven.
    pub p_of_any: f64,
    /// What to make of it.
    pub finding: Finding,
}

/// What the test says of one player's dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// Nothing stands out.
    Ordinary,
    /// They stand out, but no more than someone's fair dice will now and then.
    Luck,
    /// Fair dice give this finding to anyone in fewer than one history in a thousand.
    Suspect,
}

impl Fairness {
    /// Whether these counts can be tested. Below five expected of each face, the test misleads.
    pub(super) fn applies_to(faces: [u32; 6]) -> bool {
        faces.map(u64::from).iter().sum::<u64>() >= 30
    }

    /// The test of these counts, as one of `tested` players' who roll independently.
    pub(super) fn of(faces: [u32; 6], tested: usize) -> Option<Self> {
        let counts = faces.map(f64::from);
        let expected = counts.iter().sum::<f64>() / 6.0;
        let chi_square = counts.iter().map(|seen| (seen - expected).powi(2) / expected).sum();
        let p = tail(chi_square);
        let p_of_any = 1.0 - (1.0 - p).powf(tested as f64);
        let finding = if p_of_any < SUSPECT {
            Finding::Suspect
        } else if p < STRIKING {
            Finding::Luck
        } else {
            Finding::Ordinary
        };
        Self::applies_to(faces).then_some(Self {
            expected,
            chi_square,
            p,
            tested,
            p_of_any,
            finding,
        })
    }
}

/// The upper tail at five degrees of freedom, by the series of the incomplete gamma function.
fn tail(chi_square: f64) -> f64 {
    // Past this value the tail is below 1e-40, and the series would need more terms.
    if chi_square > 200.0 {
        return 0.0;
    }
    let x = chi_square / 2.0;
    let gamma_of_3_5 = 15.0 / 8.0 * std::f64::consts::PI.sqrt();
    let mut term = x.powf(2.5) * (-x).exp() / gamma_of_3_5;
    let mut below = 0.0;
    for n in 0..300 {
        below += term;
        term *= x / (3.5 + f64::from(n));
    }
    (1.0 - below).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_matches_the_usual_critical_values() {
        let table = [(0.0, 1.0), (1.1455, 0.95), (4.3515, 0.5), (11.0705, 0.05), (20.515, 0.001)];
        for (statistic, p) in table.into_iter().chain([(199.0, 0.0), (1e6, 0.0)]) {
            assert!((tail(statistic) - p).abs() < 1e-5, "{statistic}: {}", tail(statistic));
        }
    }

    #[test]
    fn loaded_dice_fail_and_too_few_are_not_judged() {
        let loaded = Fairness::of([5, 5, 5, 5, 10, 30], 1).unwrap();
        assert_eq!((loaded.expected, loaded.chi_square), (10.0, 50.0));
        assert!(loaded.p < 1e-8);
        assert_eq!(Fairness::of([0, 0, 0, 0, 0, 29], 1), None);
        assert_eq!(Fairness::of([0; 6], 1), None);
    }
}
