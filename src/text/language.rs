//! Language tags and names.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_locale_core::Locale;
use isolang::Language;

/// What spreadsheets in German, French, Spanish, Italian, Portuguese, Dutch, Russian, Chinese and Japanese call the
/// languages that are translated most.
const OTHER_NAMES: [(&str, &str); 14] = [
    ("ar", "arabisch arabe árabe arabo арабский 阿拉伯语 アラビア語"),
    ("de", "allemand alemán tedesco alemão duits немецкий 德语 德文 ドイツ語"),
    ("en", "englisch anglais inglés inglese inglês engels английский 英语 英文 英語"),
    ("es", "spanisch espagnol spagnolo espanhol spaans испанский 西班牙语 スペイン語"),
    ("fr", "französisch francés francese francês frans французский 法语 法文 フランス語"),
    ("it", "italienisch italien italiaans итальянский 意大利语 イタリア語"),
    ("ja", "japanisch japonais japonés giapponese japonês japans японский 日语 日文"),
    ("ko", "koreanisch coréen coreano koreaans корейский 韩语 韓国語"),
    ("nl", "niederländisch néerlandais neerlandés olandese holandês нидерландский 荷兰语 オランダ語"),
    ("pl", "polnisch polonais polaco polacco польский 波兰语 ポーランド語"),
    ("pt", "portugiesisch portugais portugués portoghese portugees португальский 葡萄牙语 ポルトガル語"),
    ("ru", "russisch russe ruso russo русский 俄语 ロシア語"),
    ("tr", "türkisch turc turco turks турецкий 土耳其语 トルコ語"),
    ("zh", "chinesisch chinois chino cinese chinês chinees китайский 汉语 中国語"),
];

fn primary(tag: &str) -> String {
    tag.split(['-', '_', '@']).next().unwrap_or(tag).to_lowercase()
}

/// From a tag that starts with two letters, such as `de` or `pt_BR`.
pub fn by_short_code(tag: &str) -> Option<Language> {
    let has_subtags = tag.split(['-', '_']).skip(1).all(|part| part.len() <= 4 && !part.contains(' '));
    Language::from_639_1(&primary(tag)).filter(|_| has_subtags)
}

/// From its English, its own or another common name. Only languages with a two-letter code count, since many others
/// are named like words.
pub fn by_name(name: &str) -> Option<Language> {
    static NAMED: LazyLock<HashMap<String, Language>> = LazyLock::new(|| {
        let own = isolang::languages().filter(|language| language.to_639_1().is_some()).flat_map(|language| {
            [language.to_name()].into_iter().chain(language.to_autonym()).map(move |name| (name, language))
        });
        let other = OTHER_NAMES.iter().flat_map(|(code, names)| {
            names.split(' ').filter_map(move |name| Some((name, Language::from_639_1(code)?)))
        });
        other.chain(own).map(|(name, language)| (without_remark(name).to_lowercase(), language)).collect()
    });
    NAMED.get(&name.to_lowercase()).copied()
}

fn without_remark(name: &str) -> &str {
    name.split(" (").next().unwrap_or(name)
}

/// The BCP 47 tag for a language's name, for a locale such as `sr_RS@latin`, or for a model's code such as `deu_Latn`.
pub fn valid_tag(given: &str) -> Option<String> {
    let (locale, modifier) = given.trim().split_once('@').unwrap_or((given.trim(), ""));
    let locale = locale.split('.').next().unwrap_or(locale).replace('_', "-");
    let code = |language: Language| language.to_639_1().unwrap_or(language.to_639_3());
    let Ok(mut tag) = locale.parse::<Locale>() else {
        let name = without_remark(given.trim());
        return by_name(name).or_else(|| Language::from_name(name)).map(|language| code(language).into());
    };
    match identify(&locale) {
        Some(language) => tag.id.language = code(language).parse().ok()?,
        // Old codes such as `iw` stay valid, and those from `qaa` on are for private use.
        None if primary(&locale).len() == 2 || primary(&locale).starts_with('q') => {}
        None => return None,
    }
    let script = [("latin", "Latn"), ("cyrillic", "Cyrl")].into_iter().find(|(name, _)| *name == modifier);
    tag.id.script = tag.id.script.or(script.and_then(|(_, script)| script.parse().ok()));
    Some(tag.to_string())
}

pub fn identify(tag: &str) -> Option<Language> {
    by_short_code(tag).or_else(|| Language::from_639_3(&primary(tag))).or_else(|| by_name(tag))
}

pub fn is_same_tag(a: &str, b: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    a.bytes().map(plain).eq(b.bytes().map(plain))
}

/// The language and the further subtags, with old codes replaced and the script that a Chinese region implies.
fn parts(tag: &str) -> Option<(String, Vec<String>)> {
    let tag = valid_tag(tag)?.to_lowercase();
    let mut subtags = tag.split('-');
    let language = match subtags.next()? {
        "iw" => "he",
        "in" => "id",
        "no" => "nb",
        language => language,
    };
    let mut subtags = Vec::from_iter(subtags.map(String::from));
    match (language, subtags.first().map(String::as_str)) {
        ("zh", Some("cn" | "sg")) => subtags.push("hans".into()),
        ("zh", Some("tw" | "hk" | "mo")) => subtags.push("hant".into()),
        _ => {}
    }
    Some((language.into(), subtags))
}

/// `de` is `de-AT`, `deu` and `German`, and `zh-Hans` is `zh-CN`, but `pt-BR` is not `pt-PT`.
pub fn is_same_language(a: &str, b: &str) -> bool {
    let Some(((a, a_subtags), (b, b_subtags))) = parts(a).zip(parts(b)) else { return false };
    let narrows = |narrow: &[String], wide: &[String]| wide.iter().all(|subtag| narrow.contains(subtag));
    a == b && (narrows(&a_subtags, &b_subtags) || narrows(&b_subtags, &a_subtags))
}
