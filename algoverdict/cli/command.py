"""What every command checks of its arguments."""

from collections import Counter

import click

from stats_core.errors import InputError


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click keeps only the last value of an option that is given twice."""
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(order).items():
            if times > 1 and not option.multiple:
                raise InputError(f"{option.opts[0]} is given twice, and takes one value.")
        return super().parse_args(ctx, args)
