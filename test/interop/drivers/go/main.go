// The drivers of three libraries, and this end of the protocol in line-protocol.ts.
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type commands map[string]func(args []string) error

var (
	background = context.Background()
	brokers    = strings.Split(os.Args[2], ",")
)

func main() {
	driver := map[string]func() commands{"franz-go": franzGo, "sarama": saramaGo, "kafka-go": kafkaGo}[os.Args[1]]()
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		words := strings.Fields(input.Text())
		if err := driver[words[0]](words[1:]); err != nil {
			printError("error", err)
		} else {
			fmt.Println("ok")
		}
	}
}

func printError(kind string, err error) {
	fmt.Println(kind, strings.ReplaceAll(err.Error(), "\n", " "))
}

func printRecord(partition int, offset int64, value []byte) {
	fmt.Println("record", partition, offset, string(value))
}

func number(word string) int {
	value, err := strconv.Atoi(word)
	if err != nil {
		panic(err)
	}
	return value
}

// consume calls poll until the "leave" command, which then calls stop.
func (driver commands) consume(poll func(context.Context) error, stop func() error) {
	ctx, cancel := context.WithCancel(background)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			if err := poll(ctx); err != nil && ctx.Err() == nil {
				printError("failure", err)
				return
			}
		}
	}()
	driver["leave"] = func([]string) error {
		cancel()
		<-done
		return stop()
	}
}
