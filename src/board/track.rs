//! The circuits along which the players sow.

use super::{ByPlayer, Cell, Grid, PitList, PitSet, Player, Way};

/// Each player's circuit, as tables of what follows what.
#[derive(Clone, Debug)]
pub(crate) struct Tracks {
    /// Each player's circuit, anticlockwise, with any stores that they sow.
    pub(crate) circuits: ByPlayer<PitList>,
    /// The pits that lie on a circuit. Any others are gaps in the grid.
    pub(crate) pits: PitSet,
    /// Every pit in each player's order: their own circuit, then the other's.
    pub(crate) orders: ByPlayer<PitList>,
    next: [[[Cell; Cell::COUNT]; 2]; 2],
}

impl Tracks {
    pub(crate) fn new(circuits: ByPlayer<PitList>) -> Tracks {
        let mut next = [[std::array::from_fn(|index| Cell(index as u8)); 2]; 2];
        let mut orders = ByPlayer::<PitList>::default();
        for player in Player::ALL {
            let [own, other] = [player, player.opponent()].map(|it| &circuits[it]);
            // A pit off the player's circuit is followed by what follows it on the other's.
            for circuit in [other, own] {
                for (index, &cell) in circuit.iter().enumerate() {
                    let following = circuit[(index + 1) % circuit.len()];
                    next[player.index()][Way::Anticlockwise as usize][cell.index()] = following;
                    next[player.index()][Way::Clockwise as usize][following.index()] = cell;
                }
            }
            let rest = other.iter().filter(|cell| !own.contains(cell));
            orders[player] = own.iter().chain(rest).copied().filter(|it| it.is_pit()).collect();
        }
        Tracks { pits: orders[Player::South].iter().copied().collect(), circuits, orders, next }
    }

    pub(crate) fn next(&self, player: Player, way: Way, cell: Cell) -> Cell {
        self.next[player.index()][way as usize][cell.index()]
    }

    /// The pits that a player owns on boards of one to four rows, anticlockwise.
    pub(crate) fn usual_side(grid: Grid, player: Player) -> Option<PitList> {
        let back = || grid.row(player, 1).into_iter().rev();
        let mut side = grid.row(player, 0);
        match grid.rows {
            1 | 2 => {}
            3 if grid.columns.is_multiple_of(2) => side.extend(back().take(grid.columns / 2)),
            4 => side.extend(back()),
            _ => return None,
        }
        Some(side)
    }

    /// One circuit through both sides on two or three rows; each player's own side on four.
    pub(crate) fn usual_circuit(grid: Grid, player: Player) -> Option<PitList> {
        let mut circuit = Tracks::usual_side(grid, player)?;
        if matches!(grid.rows, 2 | 3) {
            circuit.extend(Tracks::usual_side(grid, player.opponent())?);
        }
        Some(circuit)
    }
}
