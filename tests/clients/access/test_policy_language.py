"""The policy language, judged through IAM's simulator: tables of a policy, a request and the verdict."""

import json
import random
import re

import pytest

from support.access import allow, deny, policy
from support.checks import refused
from support.server import ACCOUNT

ALLOWED, IMPLICIT, EXPLICIT = "allowed", "implicitDeny", "explicitDeny"
GET, FILE = "s3:GetObject", "arn:aws:s3:::files/home/ann/a.csv"
ANN, BOB = (f"arn:aws:iam::{ACCOUNT}:user/{name}" for name in ("ann", "bob"))
OTHER = "222222222222"


@pytest.fixture(scope="module")
def iam(server):
    return server.client("iam")


def simulate(iam, document, action=GET, resource=FILE, context=None, **options):
    entries = [
        {"ContextKeyName": key, "ContextKeyValues": [value] if isinstance(value, str) else value}
        for key, value in (context or {}).items()
    ]
    request = {"ActionNames": [action], "ResourceArns": [resource], "ContextEntries": entries, **options}
    [result] = iam.simulate_custom_policy(PolicyInputList=[document], **request)["EvaluationResults"]
    return result["EvalDecision"]


def negating(statement, element):
    return {f"Not{name}" if name == element else name: value for name, value in statement.items()}


# Statements, and their verdict on getting FILE.
STATEMENTS = [
    ([allow(GET, FILE)], ALLOWED),
    ([allow("s3:PutObject")], IMPLICIT),
    ([allow("*")], ALLOWED),
    ([allow("S3:gETOBJECT")], ALLOWED),
    ([allow("s3:Get*")], ALLOWED),
    ([allow("s3:*Obj?ct")], ALLOWED),
    ([allow("s3:Get")], IMPLICIT),
    ([allow("s3tables:*")], IMPLICIT),
    ([allow("*"), deny(GET)], EXPLICIT),
    ([deny(GET), allow("*")], EXPLICIT),
    ([allow("*"), deny(GET, "arn:aws:s3:::others/*")], ALLOWED),
    ([deny("s3:PutObject")], IMPLICIT),
    ([negating(allow("iam:*"), "Action")], ALLOWED),
    ([negating(allow(["iam:*", "s3:*"]), "Action")], IMPLICIT),
    ([allow("*"), negating(deny("iam:*"), "Action")], EXPLICIT),
    ([negating(allow(GET, "arn:aws:s3:::others/*"), "Resource")], ALLOWED),
    ([negating(allow(GET, ["arn:aws:s3:::others/*", FILE]), "Resource")], IMPLICIT),
    ([allow("*"), negating(deny(GET, "arn:aws:s3:::others/*"), "Resource")], EXPLICIT),
    ([allow(GET, "arn:aws:s3:::files")], IMPLICIT),
    ([allow(GET, "arn:aws:s3:::files/*")], ALLOWED),
    ([allow(GET, "arn:aws:s3:::FILES/*")], IMPLICIT),
    ([allow(GET, "arn:aws:s3:::*/a.???")], ALLOWED),
    ([allow(GET, "arn:aws:s3:::*/a.????")], IMPLICIT),
    ([allow(GET, "arn:*:s3:*:*:*")], ALLOWED),
    ([allow(GET, "arn:aws:s3:*")], ALLOWED),
    ([allow(GET, "arn:aws:s3tables:*")], IMPLICIT),
    ([allow(GET, "arn:aws:s3:eu-west-1::*")], IMPLICIT),
    ([allow(GET), allow("kms:Decrypt", Condition={"StringLike": {"kms:ViaService": "s3.*"}})], ALLOWED),
]


@pytest.mark.parametrize(("statements", "verdict"), STATEMENTS)
def test_statements(iam, statements, verdict):
    assert simulate(iam, policy(*statements)) == verdict


# The operator, the policy's values, the request's (None if the key is absent), and whether the condition holds.
CONDITIONS = [
    ("StringEquals", "a", "a", True),
    ("StringEquals", "a", "A", False),
    ("StringEquals", "a*", "ab", False),
    ("StringEquals", ["a", "b"], "b", True),
    ("StringEquals", "a", None, False),
    ("StringEqualsIfExists", "a", None, True),
    ("StringEqualsIfExists", "a", "b", False),
    ("StringNotEquals", ["a", "b"], "b", False),
    ("StringNotEquals", ["a", "b"], "c", True),
    ("StringNotEquals", "a", None, True),
    ("StringEqualsIgnoreCase", "aB", "Ab", True),
    ("StringNotEqualsIgnoreCase", "aB", "Ab", False),
    ("StringLike", "a*c?", "abbcé", True),
    ("StringLike", "a*c?", "abbc", False),
    ("StringLike", "*", None, False),
    ("StringLike", "${*}${?}${$}", "*?$", True),
    ("StringLike", "${*}", "a", False),
    ("StringNotLike", "a*", "ab", False),
    ("StringNotLike", "a*", None, True),
    ("NumericEquals", 10, "10.0", True),
    ("NumericEquals", "9007199254740993", "9007199254740992", False),
    ("NumericEquals", 1.5, "1.5", True),
    ("NumericEquals", 10, "ten", False),
    ("NumericNotEquals", [1, 2], "3", True),
    ("NumericLessThan", 10, "9", True),
    ("NumericLessThan", 10, "10", False),
    ("NumericLessThanEquals", 10, "10", True),
    ("NumericLessThanEquals", 10, None, False),
    ("NumericGreaterThan", "-1", "0", True),
    ("NumericGreaterThanEquals", 10, "9.99", False),
    ("DateEquals", "2030-01-01T01:30:00+01:30", "2030-01-01T00:00:00Z", True),
    ("DateEquals", "2030-01-01", "1893456000", True),
    ("DateEquals", "2030-01", "2029-12-31T19:00-05:00", True),
    ("DateNotEquals", "2030-01-01", "2030-01-01T00:00:00.001Z", True),
    ("DateLessThan", "2030-01-01", "2029-12-31T23:59:59Z", True),
    ("DateLessThanEquals", "2030-01-01", "2030-01-01T00:00:01Z", False),
    ("DateGreaterThan", "2030-01-01", "2030-01-01", False),
    ("DateGreaterThanEquals", 1893456000, "2030-01-01", True),
    ("Bool", True, "true", True),
    ("Bool", "false", "true", False),
    ("Bool", "false", None, False),
    ("BoolIfExists", "false", None, True),
    ("BinaryEquals", "QQ==", "QQ==", True),
    ("IpAddress", "192.0.2.0/25", "192.0.2.127", True),
    ("IpAddress", "192.0.2.0/25", "192.0.2.128", False),
    ("IpAddress", "192.0.2.7", "::ffff:192.0.2.7", True),
    ("IpAddress", "0.0.0.0/0", "2001:db8::1", False),
    ("IpAddress", "2001:DB8::/32", "2001:db8::1", True),
    ("NotIpAddress", ["192.0.2.0/24", "198.51.100.0/24"], "198.51.100.1", False),
    ("NotIpAddress", "192.0.2.0/24", None, True),
    ("ArnEquals", "arn:aws:iam::*:user/a*", ANN, True),
    ("ArnLike", "arn:aws:iam::*:ann", f"arn:aws:iam::{ACCOUNT}:user:ann", False),
    ("ArnLike", "*", None, False),
    ("ArnNotEquals", BOB, ANN, True),
    ("ArnNotLike", "arn:aws:iam::*:user/*", ANN, False),
    ("Null", "true", None, True),
    ("Null", "true", "a", False),
    ("Null", False, "a", True),
    ("ForAllValues:StringEquals", ["a", "b"], ["b", "a"], True),
    ("ForAllValues:StringEquals", ["a", "b"], ["a", "c"], False),
    ("ForAllValues:StringEquals", "a", None, True),
    ("ForAllValues:StringNotEquals", "a", ["b", "c"], True),
    ("ForAllValues:StringNotEquals", "a", ["b", "a"], False),
    ("ForAnyValue:StringEquals", ["a", "b"], ["c", "b"], True),
    ("ForAnyValue:StringLike", "a*", ["b", "c"], False),
    ("ForAnyValue:StringNotEquals", "a", ["a", "b"], True),
    ("ForAnyValue:StringNotEquals", "a", None, False),
    ("ForAnyValue:StringEqualsIfExists", "a", None, False),
]


@pytest.mark.parametrize(("operator", "wanted", "given", "holds"), CONDITIONS)
def test_conditions(iam, operator, wanted, given, holds):
    condition = {operator: {"aws:RequestTag/Key": wanted}}
    context = {} if given is None else {"AWS:requesttag/key": given}
    assert simulate(iam, policy(allow(GET, Condition=condition)), context=context) == (ALLOWED if holds else IMPLICIT)
    denying = policy(allow(GET), deny(GET, Condition=condition))
    assert simulate(iam, denying, context=context) == (EXPLICIT if holds else ALLOWED)


HOME = "arn:aws:s3:::files/home/${aws:username}/*"
BOTH = {"StringEquals": {"aws:username": "ann", "s3:prefix": "a"}, "Null": {"s3:delimiter": "true"}}
NOT_OWN = {"StringNotEquals": {"s3:prefix": "${aws:username}"}}
ONE_KEY = {"StringEquals": {"aws:TagKeys": "a"}}

# Statements, the request's keys, and the verdict.
WITH_CONTEXT = [
    ([allow(GET, HOME)], {"aws:username": "ann"}, ALLOWED),
    ([allow(GET, HOME)], {"aws:username": "bob"}, IMPLICIT),
    ([allow(GET, HOME)], {"aws:username": "*"}, IMPLICIT),
    ([allow(GET, HOME)], {"aws:username": ["ann", "bob"]}, IMPLICIT),
    ([allow(GET, HOME)], {}, IMPLICIT),
    ([allow(GET), negating(deny(GET, HOME), "Resource")], {}, EXPLICIT),
    ([allow(GET, "arn:aws:s3:::files/home/${aws:username, 'ann'}/*")], {}, ALLOWED),
    ([allow(GET, "arn:aws:s3:::files/home/${aws:username, 'ann'}/*")], {"aws:username": "bob"}, IMPLICIT),
    ([allow(GET, Condition=NOT_OWN)], {"s3:prefix": "ann", "aws:username": "ann"}, IMPLICIT),
    ([allow(GET, Condition=NOT_OWN)], {"s3:prefix": "ann"}, ALLOWED),
    ([allow(GET, Condition=BOTH)], {"aws:username": "ann", "s3:prefix": "a"}, ALLOWED),
    ([allow(GET, Condition=BOTH)], {"aws:username": "ann", "s3:prefix": "b"}, IMPLICIT),
    ([allow(GET, Condition=BOTH)], {"aws:username": "ann", "s3:prefix": "a", "s3:delimiter": "/"}, IMPLICIT),
    ([allow(GET, Condition=ONE_KEY)], {"aws:TagKeys": ["a", "b"]}, IMPLICIT),
    ([allow(GET), deny(GET, Condition=ONE_KEY)], {"aws:TagKeys": ["a", "b"]}, EXPLICIT),
]


@pytest.mark.parametrize(("statements", "context", "verdict"), WITH_CONTEXT)
def test_variables_and_several_conditions(iam, statements, context, verdict):
    assert simulate(iam, policy(*statements), context=context) == verdict


def test_the_old_version_has_no_variables(iam):
    old = json.dumps({"Statement": allow(GET, HOME)})
    assert simulate(iam, old, context={"aws:username": "ann"}) == IMPLICIT
    assert simulate(iam, old, resource=HOME) == ALLOWED


def naming(make, principal, element="Principal"):
    return make(GET, **{element: principal if principal == "*" else {"AWS": principal}})


# Whether Ann's own policy allows it, the resource's statement, the resource's owner, and the verdict.
PRINCIPALS = [
    (False, naming(allow, ANN), ACCOUNT, ALLOWED),
    (False, naming(allow, [BOB, ANN]), ACCOUNT, ALLOWED),
    (False, naming(allow, BOB), ACCOUNT, IMPLICIT),
    (False, naming(allow, "*"), ACCOUNT, ALLOWED),
    (False, naming(allow, ACCOUNT), ACCOUNT, IMPLICIT),
    (True, naming(allow, BOB), ACCOUNT, ALLOWED),
    (True, naming(deny, ANN), ACCOUNT, EXPLICIT),
    (True, naming(deny, f"arn:aws:iam::{ACCOUNT}:root"), ACCOUNT, EXPLICIT),
    (True, naming(deny, OTHER), ACCOUNT, ALLOWED),
    (True, naming(deny, ANN, "NotPrincipal"), ACCOUNT, ALLOWED),
    (True, naming(deny, [ACCOUNT, BOB], "NotPrincipal"), ACCOUNT, EXPLICIT),
    (True, naming(allow, ANN), OTHER, ALLOWED),
    (True, naming(allow, ACCOUNT), OTHER, ALLOWED),
    (True, naming(allow, BOB), OTHER, IMPLICIT),
    (False, naming(allow, ANN), OTHER, IMPLICIT),
    (False, allow(GET, Principal={"Service": "glue.amazonaws.com"}), ACCOUNT, IMPLICIT),
]


@pytest.mark.parametrize(("own", "statement", "owner", "verdict"), PRINCIPALS)
def test_principals(iam, own, statement, owner, verdict):
    options = {"ResourcePolicy": policy(statement), "CallerArn": ANN, "ResourceOwner": f"arn:aws:iam::{owner}:root"}
    assert simulate(iam, policy(allow(GET if own else "s3:PutObject")), **options) == verdict


def when(operator, value, key="aws:username"):
    return policy(allow(GET, Condition={operator: {key: value}}))


# A policy, and what its refusal names.
MALFORMED = [
    ("{", "not valid"),
    ("[]", "not valid"),
    (policy(), "no statement"),
    (json.dumps({"Version": "2020-01-01", "Statement": allow(GET)}), "2020-01-01"),
    (json.dumps({"Statement": allow(GET), "Statements": []}), "Statements"),
    (policy(allow(GET), allow(GET, Conditions={})), "statement 2.*Conditions"),
    (policy(allow(GET, Condition=None)), "Condition is null"),
    (policy(allow(GET, Sid="a"), deny(GET, Sid="a")), "Sid a"),
    (policy(allow(GET) | {"Effect": "deny"}), "Effect"),
    (policy(allow(GET, NotAction=GET)), "Action or NotAction"),
    (policy({"Effect": "Allow", "Action": GET}), "Resource or NotResource"),
    (policy(negating(allow([]), "Action")), "NotAction.* empty"),
    (policy(allow("GetObject")), "GetObject"),
    (policy(allow("s3*:Get*")), "SERVICE:NAME"),
    (policy(allow(GET, "files/*")), "files/"),
    (policy(allow(GET, "arn:aws:s3:files")), "arn:aws:s3:files"),
    (policy(allow(GET, "arn:aws:s3::${aws:userid}:a")), "last part"),
    (policy(allow(GET, "arn:aws:s3:::${aws:userid")), "not closed"),
    (policy(allow(GET, "arn:aws:s3:::${aws:nickname}")), "aws:nickname"),
    (policy(allow(GET, Principal="*")), "no Principal"),
    (when("StringMatches", "a"), "StringMatches"),
    (when("ForSomeValues:StringEquals", "a"), "ForSomeValues"),
    (when("NullIfExists", "true"), "NullIfExists"),
    (when("StringEquals", {"a": "b"}), "aws:username"),
    (when("StringEquals", "vpc-1", "aws:SourceVpc"), "aws:SourceVpc"),
    (when("Bool", "false", "aws:MultiFactorAuthPresent"), "aws:MultiFactorAuthPresent"),
    (when("StringEquals", "a", "s3:ExistingObjectTag/a"), "s3:ExistingObjectTag"),
    (when("StringEqualsIgnoreCase", "É"), "ASCII"),
    (when("NumericEquals", "1e3"), "a number"),
    (when("DateEquals", "2030-02-30"), "a date"),
    (when("DateEquals", "2030-02-01T25:00Z"), "a date"),
    (when("IpAddress", "192.0.2.0/33"), "IP address"),
    (when("Bool", "yes"), "true or false"),
    (when("ArnLike", "ann"), "an ARN"),
    (when("Null", "true").replace('{"Null"', r'{"\u004eull": {"s3:prefix": "true"}, "Null"'), "Null.* twice"),
]


@pytest.mark.parametrize(("document", "cause"), MALFORMED)
def test_what_cannot_be_honoured_is_refused_by_name(iam, document, cause):
    with refused("MalformedPolicyDocument", cause):
        iam.create_policy(PolicyName="never", PolicyDocument=document)


def test_many_wildcards_take_no_exponential_time_and_long_values_are_refused(iam):
    document = when("StringLike", "*a" * 2000 + "b")
    assert simulate(iam, document, context={"aws:username": "a" * 4096}) == IMPLICIT
    with pytest.raises(iam.exceptions.ClientError, match="over 4096 bytes"):
        simulate(iam, document, context={"aws:username": "a" * 4097})


def modelled(statements, action, resource, tag_keys):
    """The verdict, by regular expressions."""

    def like(patterns, text):
        return any(re.fullmatch(pattern.replace("*", ".*").replace("?", "."), text) for pattern in patterns)

    def applies(statement):
        for element, text in ("Action", action), ("Resource", resource):
            if like(statement.get(element) or statement[f"Not{element}"], text) != (element in statement):
                return False
        return all(
            (all if operator.startswith("ForAll") else any)(
                like(by_key["aws:TagKeys"], key) != ("Not" in operator) for key in tag_keys
            )
            for operator, by_key in statement["Condition"].items()
        )

    effects = {statement["Effect"] for statement in statements if applies(statement)}
    return EXPLICIT if "Deny" in effects else ALLOWED if effects else IMPLICIT


@pytest.mark.parametrize("seed", range(3))
def test_random_policies_agree_with_a_model_in_any_order_and_grouping(iam, seed):
    dice = random.Random(seed)
    operators = [f"{each}:String{how}" for each in ("ForAllValues", "ForAnyValue") for how in ("Like", "NotLike")]

    def texts(prefix, letters, count):
        return [prefix + "".join(dice.choices(letters, k=dice.randint(1, 5))) for _ in range(count)]

    def statement():
        return {
            "Effect": dice.choice(["Allow", "Allow", "Deny"]),
            dice.choice(["Action", "NotAction"]): texts("s3:", "ab*?", 2),
            dice.choice(["Resource", "NotResource"]): texts("arn:aws:s3:::", "aé:**?", 2),
            "Condition": {name: {"aws:TagKeys": texts("", "ab*?", 2)} for name in dice.sample(operators, 1)},
        }

    seen = set()
    for _ in range(40):
        statements = [statement() for _ in range(4)]
        actions, resources = texts("s3:", "ab", 6), texts("arn:aws:s3:::", "aé:", 6)
        tag_keys = texts("", "ab", dice.randint(0, 2))
        shuffled, cut = dice.sample(statements, 4), dice.randint(1, 3)
        results = iam.simulate_custom_policy(
            PolicyInputList=[policy(*shuffled[:cut]), policy(*shuffled[cut:])],
            ActionNames=actions,
            ResourceArns=resources,
            ContextEntries=[{"ContextKeyName": "aws:TagKeys", "ContextKeyValues": tag_keys}],
        )["EvaluationResults"]
        expected = [modelled(statements, action, resource, tag_keys) for action in actions for resource in resources]
        assert [result["EvalDecision"] for result in results] == expected, statements
        seen.update(expected)
    assert seen == {ALLOWED, IMPLICIT, EXPLICIT}
