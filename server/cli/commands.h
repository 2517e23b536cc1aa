/* Each command returns the exit status. */
#pragma once

enum {
    EXIT_USAGE = 2
};

/* Takes the whole command line, in which the word "serve" is optional. */
int command_serve(char **arguments);

/* These take it from the command's name on. */
int command_doctor(char **arguments);
int command_export(char **arguments);
int command_profile(char **arguments);
int command_summary(char **arguments);
int command_token(char **arguments);
