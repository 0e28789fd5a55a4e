#!/usr/bin/env python3
"""Prints api-types.txt: the names, numbers and types of the API's fields, read from Kubernetes' Go types.

Usage: tools/api-types.py KUBERNETES/staging/src/k8s.io
"""
import re
import sys
from pathlib import Path

DOMAIN_GROUPS = "admissionregistration authentication authorization coordination discovery events networking node " \
                "resource scheduling storage"
PACKAGES = {
    "api/core/v1": "v1",
    **{f"api/{each}": each for each in ("apps/v1", "autoscaling/v1", "autoscaling/v2", "batch/v1", "policy/v1")},
    **{f"api/{each}/v1": f"{each}.k8s.io/v1" for each in DOMAIN_GROUPS.split()},
    "api/rbac/v1": "rbac.authorization.k8s.io/v1",
    "apiextensions-apiserver/pkg/apis/apiextensions/v1": "apiextensions.k8s.io/v1",
    "kube-aggregator/pkg/apis/apiregistration/v1": "apiregistration.k8s.io/v1",
    "metrics/pkg/apis/metrics/v1beta1": "metrics.k8s.io/v1beta1",
    "apimachinery/pkg/apis/meta/v1": "meta.k8s.io/v1",
}
# These are scalars in JSON, or any JSON at all.
SCALARS = {
    "string": "string", "bool": "bool", "int32": "int32", "int64": "int64", "float64": "double", "UID": "string",
    "NodeName": "string", "Time": "time", "MicroTime": "microTime", "Duration": "duration", "Quantity": "quantity",
    "IntOrString": "intOrString", "FieldsV1": "json", "RawExtension": "json", "JSON": "json",
}
NOT_IN_PROTOBUF = ("Table",)


def read_package(folder):
    """Returns each type's definition, with the comment above it and the imports of its file."""
    types = {}
    for file in sorted(folder.glob("*.go")):
        text = file.read_text()
        imports = {alias or path.split("/")[-1]: path for alias, path in re.findall(r'(\w+ )?"k8s.io/([^"]+)"', text)}
        imports = {alias.strip(): path for alias, path in imports.items()}
        for comment, name, body in re.findall(r"^((?://.*\n)*)type (\w+) (?:= )?(struct \{\n[\s\S]*?^\}|.*)", text, re.M):
            types[name] = (comment, body.split(" //")[0] if "\n" not in body else body, imports)
    return types


def type_of(go, package, imports):
    if go == "[]byte":
        return "bytes"
    if wrapper := re.match(r"\*|\[\]|map\[[\w.]+\]", go):
        inner = type_of(go[wrapper.end():], package, imports)
        return "{}" + inner if go.startswith("map") else wrapper[0] + inner
    alias, _, name = go.rpartition(".")
    if name in SCALARS:
        return SCALARS[name]
    package = imports[alias] if alias else package
    comment, body, its_imports = declared[package][name]
    if not body.startswith("struct") and "+protobuf.nullable=true" not in comment:
        return type_of(body, package, its_imports)
    describe(package, name)
    return f"{PACKAGES[package]}.{name}"


def describe(package, name):
    title = f"{PACKAGES[package]}.{name}"
    if title in described:
        return
    fields = described[title] = []
    _, body, imports = declared[package][name]
    if not body.startswith("struct"):
        fields.append("1:-:" + type_of(body, package, imports))
    for comment, line, tags in re.findall(r"^((?:[ \t]*//.*\n)*)\t([^/\s][^`\n]*)`(.*)`", body, re.M):
        go = line.split()[-1]
        number = re.search(r'protobuf:"\w+,(\d+)', tags)
        json = re.search(r'json:"([^"]*)"', tags)
        key, *options = json[1].split(",") if json else ("-",)
        if go.endswith("TypeMeta"):
            fields += ["0:apiVersion:string", "0:kind:string"]
        elif number:
            always = key not in ("", "-") and "omitempty" not in options
            required = re.search(r"\+required\b", comment) or (always and not re.search(r"\+optional\b", comment))
            kind = type_of(go, package, imports).replace(PACKAGES[package] + ".", "") if package != "api/core/v1" \
                else re.sub(r"(?<![/\w])v1\.", "", type_of(go, package, imports))
            flags = ("a" if always else "") + ("r" if required else "")
            fields.append(f"{number[1]}:{key}:{kind}" + (":" + flags if flags else ""))


declared = {package: read_package(Path(sys.argv[1], package)) for package in PACKAGES}
described = {}
for package, types in declared.items():
    for name, (_, body, _) in types.items():
        if re.search(r"^\t(\w+\.)?TypeMeta\b", body, re.M) and name not in NOT_IN_PROTOBUF and name != "List":
            describe(package, name)
print("# The types of Kubernetes 1.34, as tools/api-types.py prints them. ApiTypes explains the form.")
for title in sorted(described):
    print(title, *described[title])
