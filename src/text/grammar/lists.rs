//! What stemmers and lists of stop words do not say about a language. Each table gives codes, and then words.

pub type Table = &'static [(&'static str, &'static str)];

/// Function words that the published lists lack.
pub const MORE_STOP_WORDS: Table = &[
    (
        "en",
        "across already also although always among another anything around away cannot could either else etc even ever every \
         everything however instead let's many may might much must neither never nothing often one onto otherwise per please \
         rather several shall since something sometimes still that's therefore though thus toward towards two three unless \
         upon us via whenever whereas whether whose within without would yes yet e.g i.e can't",
    ),
    (
        "de",
        "ab außer beim bereits bitte bzw dabei dafür daher darf darauf davon deren dürfen falls gibt immer ja je jedoch muss \
         müssen nein nie per pro schon seit sobald sollen sollten sowie statt via wurde wurden worden zwei drei z.b d.h",
    ),
    (
        "fr",
        "afin ainsi alors après aucun aucune aussi autre autres avant avoir car ceci cela celle celles celui cet cette ceux \
         chaque chez comme depuis deux donc dont déjà elles encore entre être ici jamais leurs lors lorsque ni non oui où \
         peut peuvent plus plusieurs puis quand quel quelle sans selon si sous toujours tous tout toute toutes très vers via a",
    ),
    (
        "ru",
        "ваш ваша ваше ваши вашего вашей вашем вашему ваших вашу вашим все всех который которая которое которые которых это этих также",
    ),
];

/// Words that a noun phrase follows.
pub const DETERMINERS: Table = &[
    ("en", "a an the this these those each every any your its their my our another"),
    (
        "de",
        "der die das den dem des ein eine einen einem einer eines im zum zur vom ihr ihre diese dieser dieses jede jeder jedes",
    ),
    ("nl", "de het een deze dit elke uw"),
    ("fr", "le la les l un une des du au aux ce cet cette ces chaque son sa ses votre vos"),
    ("es", "el la los las un una unos unas del al este esta estos estas cada su sus tu tus"),
    ("pt", "o a os as um uma do da dos das no na nos nas ao este esta cada seu sua"),
    ("it", "il lo la i gli le l un uno una del della dei delle nel nella al alla questo questa ogni"),
    ("ca", "el la els les l un una del al aquest aquesta cada"),
];

/// The function words that can stand inside a term.
pub const CONNECTORS: Table = &[
    ("en", "of"),
    ("de", "der des von für"),
    ("nl", "van voor"),
    ("fr", "de d du des à en par"),
    ("es", "de del a en por"),
    ("pt", "de do da dos das em por"),
    ("it", "di d del della dei delle a da in per"),
    ("ca", "de d del a en per"),
    ("ru uk", "по для на в с"),
    ("ja", "の"),
    ("zh", "的"),
];

/// Function words that turn a term into its opposite.
pub const NEGATIONS: Table = &[
    ("en", "no non not never without"),
    ("de", "nicht nie ohne kein keine keinen keiner keinem"),
    ("nl", "niet geen zonder"),
    ("fr", "non pas sans aucun aucune"),
    ("es ca", "no sin sense"),
    ("pt", "não sem"),
    ("it", "non senza"),
    ("sv da no", "inte ikke utan uden uten ej"),
    ("ru uk bg sr", "не нет без"),
    ("pl cs sk hr sl", "nie ne bez brez"),
    ("ja zh", "不 非 未 無 无 没有 ない なし"),
];

/// Where the stemmer also strips derivation: the letters of the endings of number, gender and case.
pub const ENDING_LETTERS: Table = &[
    ("en", "eisy'"),
    ("de", "emnrs"),
    ("nl", "ens"),
    ("fr", "esx"),
    ("es pt it ca", "aeios"),
    ("sv da no", "aenrst"),
    ("ro", "aăeiloru"),
];

/// Endings that a noun or adjective hardly has in its dictionary form, where that is not simply its shortest.
pub const OBLIQUE_ENDINGS: Table = &[
    ("ru", "ы и у ю ов ев ам ям ах ях ом ем ей ого его ому ему ых их ым им ые ке"),
    ("uk", "и і у ю ів ам ям ах ях ом ем ого ому их им"),
    ("pl", "u ą ę ów ach om ami em ego emu ych ym"),
    ("cs sk", "u ů ov ou ech ách em om ami ého ému ých ým"),
];

/// In pairs: an ending that is oblique if the word also occurs with the second, as neuter nouns do.
pub const RIVAL_ENDINGS: Table = &[("ru uk", "а о ия ие"), ("pl cs sk", "a o ia ie")];

/// Endings of infinitives, which open the commands of a user interface.
pub const VERB_ENDINGS: Table =
    &[("ru", "ать ить уть ыть лять нять ться йте ите тся ает яет ует"), ("uk", "ати ити тися"), ("pl", "ać ić yć uj")];

pub fn words_in(table: Table, code: &str) -> Vec<&'static str> {
    let rows = table.iter().filter(|(codes, _)| codes.split(' ').any(|listed| listed == code));
    rows.flat_map(|(_, words)| words.split_whitespace()).collect()
}
