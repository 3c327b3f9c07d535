"""How the command line speaks of options and commands in a message."""

from dqs.messages import Command, Option


class CommandLineWording:
    """Flags and command lines. The command line offers every option and job."""

    def offers(self, part: Option | Command) -> bool:
        return True

    def words_for(self, part: Option | Command) -> str:
        return part.as_flag() if isinstance(part, Option) else part.as_line()


COMMAND_LINE = CommandLineWording()
