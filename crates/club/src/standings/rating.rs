//! Ratings: the Bradley-Terry strengths that best explain who outlasted whom.
//!
//! They are fitted to the whole season at once, so no order of games comes into it. Only the
//! operations that IEEE 754 defines exactly are used, so every platform gets the same bits.

/// The rating of someone who has not played, and of the prior's imagined opponent.
const START: f64 = 1500.0;

/// A lead of 400 points means odds of ten to one. This is 400 / ln 10.
const SCALE: f64 = 173.717_792_761_300_73;

/// Weights are counted in this fraction of a game, which every size of table divides.
pub(super) const WHOLE: u64 = 1680;

const MOST_STEPS: usize = 1000;
const SETTLED: f64 = 1e-9;

/// How two members have fared against each other.
pub(super) struct Pairing {
    pub members: [usize; 2],
    /// The weight of each one's wins, in parts of [`WHOLE`].
    pub wins: [u64; 2],
}

/// Each of `count` members' rating and its standard error, rounded.
pub(super) fn fit(count: usize, pairings: &[Pairing]) -> Vec<(i32, u32)> {
    let mut opponents = vec![Vec::new(); count];
    for Pairing { members: [one, other], wins } in pairings {
        let [won, lost] = wins.map(|weight| weight as f64 / WHOLE as f64);
        opponents[*one].push((*other, won, lost));
        opponents[*other].push((*one, lost, won));
    }
    let mut strengths = vec![1.0; count];
    for _ in 0..MOST_STEPS {
        let before = strengths.clone();
        for (member, met) in opponents.iter().enumerate() {
            let own: f64 = strengths[member];
            // The prior is one win and one loss against a player of strength 1.
            let (mut gains, mut losses) = (1.0 / (own + 1.0), 1.0 / (own + 1.0));
            for &(other, won, lost) in met {
                gains += won * strengths[other] / (own + strengths[other]);
                losses += lost / (own + strengths[other]);
            }
            strengths[member] = gains / losses;
        }
        // Only the prior fixes the common scale, and step by step it would do so very slowly.
        let above: f64 = strengths.iter().map(|own| own / (own + 1.0)).sum();
        strengths.iter_mut().for_each(|own| *own *= (count as f64 - above) / above);
        if strengths.iter().zip(before).all(|(now, was)| (now / was - 1.0).abs() < SETTLED) {
            break;
        }
    }
    let rate = |(own, met): (&f64, &Vec<(usize, f64, f64)>)| {
        let spread = |other: f64| own * other / ((own + other) * (own + other));
        let learnt = met.iter().map(|&(other, won, lost)| (won + lost) * spread(strengths[other]));
        let information = learnt.sum::<f64>() + 2.0 * spread(1.0);
        ((START + SCALE * ln(*own)).round() as i32, (SCALE / information.sqrt()).round() as u32)
    };
    strengths.iter().zip(&opponents).map(rate).collect()
}

/// The natural logarithm, to about six places. The platform's own may differ in its last bit.
fn ln(mut x: f64) -> f64 {
    const HALVINGS: u32 = 24;
    (0..HALVINGS).for_each(|_| x = x.sqrt());
    2.0 * (x - 1.0) / (x + 1.0) * f64::from(1 << HALVINGS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_to_one_is_four_hundred_points_and_more_games_are_surer() {
        let after = |games: u64| {
            fit(3, &[Pairing { members: [0, 1], wins: [10 * games * WHOLE, games * WHOLE] }])
        };
        let (few, many) = (after(1), after(10_000));
        assert_eq!((many[0].0, many[1].0, many[2]), (1700, 1300, (1500, 246)));
        assert!((1550..1700).contains(&few[0].0) && few[0].1 > 50 * many[0].1, "{few:?} {many:?}");
    }
}
