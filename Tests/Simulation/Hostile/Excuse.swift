/// All that the oracle forgives. Each is something that no client could tell from the replies.
enum Excuse: String {
    // Why a timeline may lack a record. None of these five holds for a timeline that is walked in full from time to
    // time, for a record on the first page, or where the provider's figure shows the archive to be far short.

    /// A reply said that the list ends, while the record lay beyond it. This does not cover an empty first page, nor an
    /// empty answer to a cursor that had expired between two runs.
    case behindAFalseEnd
    /// The record was left out of a page that led on to the next, as if it had been deleted.
    case leftOutOfItsPage
    /// A deletion moved the record to an earlier numbered page, and no total showed it.
    case slidUpUnseen
    /// The record first appeared below what was covered already.
    case listedLate
    /// A page ended in an old record, as it does where the covered part begins. This does not cover a request with
    /// `since`, unless that record's id is also the way to the next page.
    case belowAnOldLastRecord

    // Other reasons for a record or its text to be missing.

    /// The record lies past a cap, or a missing link, that has not gone away. If the provider's figure shows the archive
    /// to be far short, `status` must say so. While the cap lasts, an entry that has gone need not be marked removed.
    case pastALastingCap
    /// Pages go by the last record's id, and records without one are still listed. `status` must show the trouble.
    case pastRecordsWithoutIDs
    /// A billed timeline is far short and `status` says so, but only its user may order a full walk.
    case billedAndTold
    /// The record came as a tombstone or with a placeholder, and the list has not been read that far since.
    case servedBlank
    /// An outsized id is still listed, and so bears out the mark. Newer posts may wait for the next audit.
    case outsizedIDStillListed

    // Why a live entry may be marked removed. It must be live again after the calm.

    /// Two whole walks in a row were not shown it, and no figure of the provider's told otherwise.
    case hiddenFromTwoWalks
    /// A figure tells how many are hidden but not which, and here they are few beside the real comings and goings.
    case fewAmongRealChanges
    /// Its parent was marked removed, under one of these excuses.
    case removedWithItsParent

    // Why a deleted entry may stay live. `status` must say that its removal is held.

    /// The list changed between its figure and its pages, or has records without an id. Either makes the shortfall
    /// grow just as a hidden entry would.
    case heldByAnUnevenFigure

    // Why a request may go too soon.

    /// The machine's clock has jumped, so it cannot know how much of a wait has passed.
    case clockJumped
}
