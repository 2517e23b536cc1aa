/* Each command takes the arguments after its name, with argv[0] before them, and returns the
 * exit status. */
#pragma once

enum {
    EXIT_USAGE = 2
};

int command_serve(char **arguments);
int command_doctor(char **arguments);
int command_export(char **arguments);
int command_summary(char **arguments);
