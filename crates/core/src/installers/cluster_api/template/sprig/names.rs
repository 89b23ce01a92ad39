//! The names of the functions that a ClusterClass's templates may call.

use crate::diagnostic::wording::{nearest, quote};

/// Go's own functions.
const BUILT_IN: &str =
    "and call eq ge gt html index js le len lt ne not or print printf println slice urlquery";

/// The functions of sprig that kubeargs runs.
const SUPPORTED: &str = "add add1 all any append atoi b64dec b64enc biggest cat ceil coalesce compact concat contains \
    deepCopy deepEqual default dict dig div empty fail first float64 floor fromJson get has hasKey hasPrefix hasSuffix \
    indent initial int int64 join keys kindIs kindOf last list lower max min mod mul nindent omit pick pluck prepend \
    push quote regexFind regexMatch regexQuoteMeta regexReplaceAll regexReplaceAllLiteral repeat replace rest reverse \
    semverCompare slice sortAlpha split splitList squote sub substr ternary title toJson toPrettyJson toRawJson \
    toString toStrings trim trimAll trimall trimPrefix trimSuffix trunc tuple uniq until upper without";

/// The rest of sprig 3.3 that Cluster API provides.
const UNSUPPORTED: &str = "abbrev abbrevboth add1f addf adler32sum ago b32dec b32enc base bcrypt buildCustomCert \
    camelcase chunk clean decryptAES derivePassword dir divf duration durationRound encryptAES ext genCA genCAWithKey \
    genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey hello htpasswd \
    initials isAbs kebabcase maxf merge mergeOverwrite minf mulf must_date_modify mustAppend mustChunk mustCompact \
    mustDateModify mustDeepCopy mustFirst mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite \
    mustPrepend mustPush mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll \
    mustRegexReplaceAllLiteral mustRegexSplit mustRest mustReverse mustSlice mustToDate mustToJson mustToPrettyJson \
    mustToRawJson mustUniq mustWithout nospace osBase osClean osDir osExt osIsAbs plural randInt regexFindAll \
    regexSplit round semver seq set sha1sum sha256sum sha512sum shuffle snakecase splitn subf swapcase toDate \
    toDecimal typeIs typeIsLike typeOf unixEpoch unset untilStep untitle urlJoin urlParse values wrap wrapWith";

/// Cluster API leaves these out, because their results change from one call to the next.
const NOT_REPEATABLE: &str = "date date_in_zone date_modify dateInZone dateModify env expandenv getHostByName htmlDate \
    htmlDateInZone now randAlpha randAlphaNum randAscii randBytes randNumeric uuidv4";

const HELM_ONLY: &str =
    "fromJsonArray fromToml fromYaml fromYamlArray include lookup required toToml toYaml tpl";

fn has(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_built_in(name: &str) -> bool {
    has(BUILT_IN, name)
}

pub fn is_supported(name: &str) -> bool {
    has(SUPPORTED, name)
}

/// Why a template that uses this name does not parse. `None` if the function exists.
pub fn why_missing(name: &str) -> Option<String> {
    let mut provided = [BUILT_IN, SUPPORTED, UNSUPPORTED].into_iter().flat_map(|list| list.split(' '));
    if provided.clone().any(|listed| listed == name) {
        return None;
    }
    Some(if has(HELM_ONLY, name) {
        format!("`{name}` is a Helm function, which Cluster API does not provide")
    } else if has(NOT_REPEATABLE, name) {
        format!("Cluster API does not provide sprig's `{name}`, as a patch must always give the same result")
    } else if let Some(near) = nearest(name, &mut provided) {
        format!("the function {} does not exist; did you mean `{near}`?", quote(name))
    } else {
        format!("the function {} does not exist; a variable's name needs a dot before it", quote(name))
    })
}
