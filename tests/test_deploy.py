"""Keeps the files in deploy/ in step with the command. Nothing here runs Docker or systemd."""

import configparser
import json
import re
from pathlib import Path

import pytest

from bot.cli import EXIT_SETUP
from bot.config import load_config
from tests.cli.command import run

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text()
LOGINS_A_DAY = 1000


def instruction(name):
    return re.findall(rf"(?m)^{name} (.*)$", DOCKERFILE)[-1]


def config_in(assignments):
    return load_config(environment=dict(re.findall(r"(\w+)=(\S+)", assignments)))


@pytest.fixture
def service():
    unit = configparser.ConfigParser()
    unit.read(ROOT / "deploy" / "ramblebot.service")
    return unit["Service"]


def test_the_unit_stays_out_of_a_restart_loop(service):
    assert service.getint("RestartPreventExitStatus") == EXIT_SETUP
    assert 86_400 / service.getint("RestartSec") < LOGINS_A_DAY


def test_the_unit_keeps_its_data_where_it_may_write(service):
    assert config_in(service["Environment"]).data_dir == f"/var/lib/{service['StateDirectory']}"


def test_the_image_is_not_root_and_keeps_its_data_in_a_volume():
    assert instruction("USER") == "ramblebot"
    assert config_in(instruction("ENV")).data_dir == instruction("VOLUME")
    assert f"- data:{instruction('VOLUME')}\n" in (ROOT / "deploy" / "compose.yaml").read_text()


def test_the_image_looks_for_the_critic_where_the_build_installed_it():
    installed_in = config_in(re.search(r"(?m)^.*critic install", DOCKERFILE)[0]).critic_folder
    assert config_in(instruction("ENV")).critic_folder == installed_in
    assert installed_in.is_relative_to(instruction("COPY --from=build").split()[0])


def test_the_unit_looks_for_the_critic_where_the_manual_installs_it(service):
    critic_dir = config_in(service["Environment"]).critic_dir
    assert f"RAMBLEBOT_CRITIC_DIR={critic_dir} " in (ROOT / "docs" / "hosting.md").read_text()


def test_the_images_command_exists_and_waits_on_faults():
    subcommand, option = json.loads(instruction("CMD"))
    assert option == "--wait-on-fault"
    assert option in run(subcommand, "--help")


def test_the_build_sees_just_what_it_copies():
    copied = {name for line in re.findall(r"(?m)^COPY ([^-].*) \S+$", DOCKERFILE) for name in line.split()}
    assert copied == set(re.findall(r"(?m)^!(.*)$", (ROOT / ".dockerignore").read_text()))
    assert all((ROOT / name).exists() for name in copied)
